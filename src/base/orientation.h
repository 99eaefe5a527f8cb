/* Pictures that are stored turned or mirrored. */
#pragma once

#include "base/pixel_format.h"

#include <stdint.h>

/* To set a picture upright, its rows and columns are exchanged, and then either is reversed. */
struct orientation {
    bool transposed, reversed_across, reversed_down;
};

bool orientation_is_upright(struct orientation orientation);
struct frame_shape orientation_apply(struct orientation orientation, struct frame_shape stored);

/* Copies one stored plane into `plane` of the upright frame at `data`. `sample_bytes` is 1 to 4,
 * and matters only if the plane is not upright already. */
void orientation_copy(struct orientation orientation, const uint8_t *stored, ptrdiff_t stride,
                      int sample_bytes, uint8_t *data, struct frame_plane plane);
