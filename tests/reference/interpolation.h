/* The filters that take pixels from between others: zoom and rotate. */
#pragma once

#include "filter/kinds/pixel_map.h"
#include "reference/reference.h"

/* Weights along rows have 7 bits. On noise, their errors can add up to this many levels. */
#define INTERPOLATION_SLACK 4.0

/* A channel of the picture at any place, before rounding. Whole numbers are middles of pixels. */
double interpolation_sample(struct picture picture, struct point place, int channel);

/* `aspect` is the width of the input's pixels over their height. */
struct pixel_map interpolation_rotate_map(double degrees, double aspect, struct picture input,
                                          struct picture output);
