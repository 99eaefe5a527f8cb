#include "embedded.h"
#include "filter/filter.h"

enum { LOOK_UP, MAKE_TABLE };
enum { STATE_BYTES = 256 + 16 }; /* the kernel's `stretch` */

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_write(filter, tiling_for_copy(compute), source, embedded_look_up_cl,
                        embedded_normalize_cl);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (!filter->buffers[0] &&
        !filter_make_buffer(filter, 0, frame->queue, STATE_BYTES, NULL, error))
        return false;
    struct launch table = {.kernel = filter->kernels[MAKE_TABLE],
                           .memory = {filter->buffers[0], frame->analyses[ANALYSIS_EXTREMES]},
                           .groups = {1, 1}};
    launch_add(&table, frame->live && filter->age > 0);
    struct launch look_up = filter_launch(filter, frame);
    look_up.memory[2] = filter->buffers[0];
    return queue_launch(frame->queue, &table, error) && queue_launch(frame->queue, &look_up, error);
}

const struct filter_type filter_normalize = {
    .name = "normalize",
    .title = "Normalize",
    .help = "stretches the darkest and the brightest level to the full range",
    .aliases = {"contrast", "histeq"},
    .kernel_names = KERNEL_NAMES([LOOK_UP] = "filter", [MAKE_TABLE] = "make_table"),
    .buffer_count = 1,
    .needs[ANALYSIS_EXTREMES] = true,
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = enqueue,
};
