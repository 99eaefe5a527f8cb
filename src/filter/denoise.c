#include "embedded.h"
#include "filter/filter.h"

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_copy.write_source(filter, compute, source);
}

const struct filter_type filter_denoise = {
    .name = "denoise",
    .title = "Denoise",
    .help = "removes noise in space and time, and keeps edges",
    .aliases = {"hqdn3d", "nlmeans", "atadenoise"},
    .parameters = {{"strength", "the noise to remove, as its deviation in levels", PARAMETER_NUMBER, 0.5, 100, PARAMETER_AUTOMATIC, STEP_LEADS, {"auto"}}},
    .write_source = write_source,
    .enqueue = filter_enqueue_blocks,
};
