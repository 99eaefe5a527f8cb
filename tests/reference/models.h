/* One sample of each filter's result, before rounding where it is not exact. */
#pragma once

#include "reference/reference.h"

struct model {
    const struct value *values; /* the filter's parameters */
    struct picture input, output;
    int size, weights[FILTER_MAX_SIZE]; /* of its window, and of its Gaussian */
    int lowest, highest;                /* of the input's blue, green and red */
};

typedef double model_sample(const struct model *model, int x, int y, int channel);

model_sample model_gaussian, model_median, model_bilateral, model_sharpen;
model_sample model_gray, model_gamma, model_normalize, model_color, model_lut;
model_sample model_copy, model_resize, model_crop, model_flip, model_zoom, model_rotate;

/* The weight of a pixel at this distance, in cubic interpolation. */
double model_cubic(double away);
