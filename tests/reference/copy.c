#include "embedded.h"
#include "reference/reference.h"

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_write(filter, tiling_for_copy(compute), source, embedded_copy_cl);
}

const struct filter_type filter_copy = {
    .name = "copy",
    .title = "Copy",
    .write_source = write_source,
    .enqueue = filter_enqueue_blocks,
};
