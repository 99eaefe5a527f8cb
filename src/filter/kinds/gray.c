#include "embedded.h"
#include "filter/pixel_pass.h"

static struct pixel_stage stage_of(const struct filter_spec *spec)
{
    (void)spec;
    return (struct pixel_stage){.name = "gray",
                                .texts = {embedded_lanes_float_cl, embedded_gray_cl}};
}

const struct filter_type filter_gray = {
    .name = "gray",
    .title = "Gray",
    .help = "0.298912 R + 0.586611 G + 0.114478 B, rounded",
    .aliases = {"grayscale", "greyscale", "monochrome"},
    .alpha = ALPHA_KEPT,
    .write_source = pixel_pass_write_source,
    .enqueue = pixel_pass_enqueue,
    .pass = &pixel_pass,
    .pixel_stage = stage_of,
};
