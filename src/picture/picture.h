/* Picture files to BGRA and back. JPEG goes through libjpeg, which decodes to the same pixels as
 * OpenCV but reports damage, and PNG through png/png.h or libpng. The rest goes through OpenCV. */
#pragma once

#include "base/frame.h"
#include "picture/header.h"

#define PICTURE_JPEG_EXTENSIONS ".jpg .jpeg .jpe .jfif"
#define PICTURE_EXTENSIONS ".png " PICTURE_JPEG_EXTENSIONS " .webp .tif .tiff .bmp"

/* Starts as zeros. One thread at a time. */
struct picture_codec {
    const struct jpeg_module *jpeg;
    const struct png_module *png;
    const struct codecs_module *module;
    struct opencv_codec *opencv;
    struct buffer file, pixels, profile, tagged;
};

/* BGRA rows without padding, which last until the codec's next use. */
struct picture {
    struct picture_header header;
    struct frame_shape shape;
    const uint8_t *data;
    bool gray, deep; /* the file has one channel; more than 8 bits in each */
};

/* A picture that is over the size limit is refused before it is allocated. */
bool picture_read(struct picture_codec *codec, const char *path, struct picture *picture,
                  struct error *error);

/* It lasts until the codec's next use. */
struct picture_file {
    const struct buffer *contents;
    const char *lost; /* what its kind cannot hold, as in "transparency"; or NULL */
};

/* Encodes a BGRA frame in the kind that `path` is named like. A frame that came from a picture
 * keeps that one's colour profile. */
bool picture_encode(struct picture_codec *codec, const struct frame *frame, const char *path,
                    struct picture_file *file, struct error *error);

/* A folder's pictures are decoded, and encoded, on several threads with a codec each. This many
 * suit the processors, and the memory that pictures of this size take. */
enum { PICTURE_MAX_CODECS = 8 };
int picture_count_codecs(struct frame_shape shape);

void picture_codec_close(struct picture_codec *codec);
