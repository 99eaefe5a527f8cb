#include "embedded.h"
#include "filter/filter.h"

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_write(filter, tiling_for_copy(compute), source, embedded_lanes_float_cl,
                        embedded_gray_cl);
}

const struct filter_type filter_gray = {
    .name = "gray",
    .title = "Gray",
    .help = "0.298912 R + 0.586611 G + 0.114478 B, rounded",
    .aliases = {"grayscale", "greyscale", "monochrome"},
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = filter_enqueue_blocks,
};
