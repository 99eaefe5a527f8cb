/* The filters in plain C, written to be obviously right. Frames are BGRA without padding. */
#pragma once

#include "filter/filter.h"

#include <stdint.h>

struct picture {
    uint8_t *pixels;
    int width, height;
};

/* Whether `result` is what the filter makes of the picture; if not, says where they differ. Past
 * `effort` window samples, it compares the corners and a random choice of pixels. */
bool reference_check(const struct filter_spec *spec, struct picture picture, const uint8_t *result,
                     double effort, struct error *error);
