#include "embedded.h"
#include "filter/filter.h"

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source,
                         struct error *error)
{
    (void)error;
    filter->tiling = tiling_for_copy(compute);
    tiling_write(&filter->tiling, source);
    fputs(embedded_copy_cl, source);
    return true;
}

const struct filter_type filter_copy = {
    .name = "copy",
    .title = "Copy",
    .write_source = write_source,
    .enqueue = filter_enqueue_blocks,
};
