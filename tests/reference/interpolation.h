/* The filters that take pixels from between others: zoom and rotate. */
#pragma once

#include "filter/kinds/pixel_map.h"
#include "reference/reference.h"

/* Weights along rows have 7 bits, which on noise of the full range can add up to this many levels.
 */
#define INTERPOLATION_SLACK 4.0

/* A channel of the picture at any place, before rounding. Whole numbers are middles of pixels. */
double interpolation_sample(struct picture picture, struct point place, int channel);

/* The place in the input that a pixel of the result shows. */
struct point interpolation_zoom_place(const struct value *values, struct picture input, int x,
                                      int y);
/* `aspect` is the width of the input's pixels over their height. */
struct point interpolation_rotate_place(double degrees, double aspect, struct picture input,
                                        struct picture output, int x, int y);
