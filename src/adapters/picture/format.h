/* A picture in memory, and the table that the module of each file format has. */
#pragma once

#include "base/buffer.h"
#include "base/frame.h"
#include "base/module.h"
#include "base/orientation.h"

enum { PICTURE_DATE = 40 };

/* Starts as zeros. Its buffers are reused from one file to the next. */
struct picture {
    struct frame_shape shape;       /* BGRA, as it is stored; alpha is straight */
    struct orientation orientation; /* what sets the pixels upright */
    bool gray;                      /* the file has one colour channel */
    bool deep;                      /* the file has more than 8 bits a sample */
    bool several;                   /* the file holds further pages or frames */
    bool plays;                     /* libav can read the file as a video */
    bool ours;                      /* it is a PNG that camfilter wrote */
    char date[PICTURE_DATE];        /* when it was taken, in ISO 8601; empty if unknown */
    struct buffer profile;          /* its ICC colour profile; empty if it has none */
    struct buffer pixels;
};

struct picture_module {
    /* Reads the first picture of a file, or all of it but the pixels. The error does not name the
     * file. `plays` is right also after a failure. */
    bool (*read)(const struct buffer *file, bool with_pixels, struct picture *picture,
                 struct error *error);
    /* Writes alpha if the shape is `transparent`, and else one channel if the picture is `gray`. It
     * is NULL for a format that is only read. */
    bool (*write)(const struct picture *picture, struct buffer *file, struct error *error);
};

/* Refuses a size past the limit, before it allocates the pixels. */
bool picture_set_size(struct picture *picture, long long width, long long height, bool with_pixels,
                      struct error *error);
bool picture_set_profile(struct picture *picture, const void *data, size_t bytes,
                         struct error *error);

static inline struct pixel_bits picture_pixel_bits(const struct picture *picture)
{
    return pixel_bits_find(picture->pixels.data, picture->pixels.bytes);
}

/* Packs one row as gray, RGB or RGBA samples, for 1, 3 or 4 channels. `row` needs 4 bytes to
 * spare. */
void picture_pack_row(const struct picture *picture, int y, int channels, uint8_t *row);
int picture_count_channels(const struct picture *picture);

/* These say why a file cannot be read, and return false. `sort` is as in "24-bit floats". */
bool picture_fail_damaged(const char *cause, struct error *error);
bool picture_fail_unsupported(const char *sort, struct error *error);
