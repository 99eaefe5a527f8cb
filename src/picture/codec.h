/* What decoding and encoding share: the modules, each loaded on first use, and reading a file. */
#pragma once

#include "picture/picture.h"

bool codec_open_opencv(struct picture_codec *codec, struct error *error);
bool codec_open_jpeg(struct picture_codec *codec, struct error *error);
bool codec_open_png(struct picture_codec *codec, struct error *error);

/* Into the codec's `file`, unless its header is over a limit. `profile` is NULL, or as in
 * profile.h. The error does not name the path. */
bool codec_read_file(struct picture_codec *codec, const char *path, struct buffer *profile,
                     struct picture_header *header, struct error *error);

/* The bits that every pixel has set, and those that any has. */
struct pixel_bits {
    uint32_t all, any;
};

struct pixel_bits pixel_bits_of(const uint8_t *data, size_t bytes);
