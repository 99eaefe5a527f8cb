#include "base/numbers.h"
#include "embedded.h"
#include "filter/filter.h"

enum { BLOCK_PIXELS = 4096 };     /* so that few work-groups compete for the two results */
enum { FRAME_NUMBERS = 1 << 24 }; /* that fit above a result */

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    struct tiling tiling = tiling_for_copy(compute);
    tiling.block_height = max_int(tiling.block_height, BLOCK_PIXELS / tiling.block_width);
    return filter_write(filter, tiling, source, embedded_lanes_order_cl, embedded_extremes_cl);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    const cl_uint zeros[2] = {0};
    int number = (int)(filter->age % FRAME_NUMBERS);
    if (number == 0 && !filter_make_buffer(filter, 0, frame->queue, sizeof zeros, zeros, error))
        return false;
    struct launch launch =
        tiling_launch(&filter->tiling, filter->kernels[0], frame->from, frame->from);
    launch.memory[1] = filter->buffers[0];
    launch_add(&launch, number);
    launch_add(&launch, frame->transparent);
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type analysis_extremes = {
    .name = "extremes",
    .buffer_count = 1,
    .write_source = write_source,
    .enqueue = enqueue,
};
