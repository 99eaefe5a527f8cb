#include "filter/table.h"

const struct filter_type *const filter_types[] = {
    &filter_gaussian,  &filter_median,    &filter_denoise,
    &filter_bilateral, &filter_sharpen,   &filter_gray,
    &filter_gamma,     &filter_normalize, &filter_enhance,
    &filter_color,     &filter_lut,       &filter_resize,
    &filter_crop,      &filter_flip,      &filter_rotate,
    &filter_zoom,      &filter_follow,    &filter_background,
    &filter_chromakey, &filter_kernel,    NULL};
