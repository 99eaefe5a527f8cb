#include "base/numbers.h"
#include "embedded.h"
#include "filter/filter.h"

enum { LOOK_UP, FIND_EXTREMES, MAKE_TABLE };
enum { STATE_BYTES = 256 + 24 }; /* the kernel's `stretch` */
enum { BLOCK_ROWS = 8 };         /* so that few work-groups compete for the two extremes */

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    struct tiling tiling = tiling_for_copy(compute);
    tiling.block_height = max_int(tiling.block_height, BLOCK_ROWS);
    return filter_write(filter, tiling, source, embedded_lanes_order_cl, embedded_look_up_cl,
                        embedded_normalize_cl);
}

static bool enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error)
{
    static const uint8_t zeros[STATE_BYTES];
    if (!filter->memories[0] && !filter_remember(filter, 0, queue, sizeof zeros, zeros, error))
        return false;
    cl_mem state = filter->memories[0];
    struct launch look_up = filter_launch(filter, from, to), find = look_up;
    look_up.memory[2] = find.memory[1] = state;
    find.kernel = filter->kernels[FIND_EXTREMES];
    struct launch table = {
        .kernel = filter->kernels[MAKE_TABLE], .memory = {state}, .groups = {1, 1}};
    launch_add(&table, filter->live && filter->age > 0);
    return queue_launch(queue, &find, error) && queue_launch(queue, &table, error) &&
           queue_launch(queue, &look_up, error);
}

const struct filter_type filter_normalize = {
    .name = "normalize",
    .title = "Normalize",
    .help = "stretches the darkest and the brightest level to the full range",
    .aliases = {"contrast", "histeq"},
    .kernel_names =
        {[LOOK_UP] = "filter", [FIND_EXTREMES] = "find_extremes", [MAKE_TABLE] = "make_table"},
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = enqueue,
};
