/* Turns rows of RGBA from a decoder, of any depth and with any transfer, into a picture's pixels.
 */
#pragma once

#include "adapters/picture/format.h"

struct rgba_rows {
    const uint8_t *data;
    ptrdiff_t stride;
    int bits;                /* of each sample; more than 8 are stored in 16 */
    bool blue_first;         /* they are BGRA */
    bool premultiplied;      /* the colours have been multiplied by alpha */
    int primaries, transfer; /* the codes of ITU-T H.273 */
};

/* Fills the pixels of a picture whose size has been set. HDR is tone-mapped, as for video. */
bool rgba_copy(const struct rgba_rows *rows, struct picture *picture, struct error *error);
