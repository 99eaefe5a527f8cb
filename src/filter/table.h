/* Every filter that a chain can name. */
#pragma once

#include "filter/filter.h"

/* It ends with NULL. `none` has no row: it is the empty chain. */
extern const struct filter_type *const filter_types[];

extern const struct filter_type filter_gaussian, filter_median, filter_denoise, filter_bilateral,
    filter_sharpen, filter_gray, filter_gamma, filter_normalize, filter_resize, filter_crop,
    filter_flip, filter_rotate, filter_zoom, filter_follow, filter_kernel;
extern const struct filter_type filter_enhance, filter_color, filter_lut;
extern const struct filter_type filter_background, filter_chromakey;
