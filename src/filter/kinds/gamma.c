#include "embedded.h"
#include "filter/filter.h"

#include <math.h>

enum { VALUE };

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_write(filter, tiling_for_copy(compute), source, embedded_look_up_cl);
}

static bool make_table(struct filter *filter, const struct queue *queue, struct error *error)
{
    uint8_t table[256];
    for (int level = 0; level < 256; level++)
        table[level] =
            (uint8_t)lround(255 * pow(level / 255.0, 1 / filter->spec.values[VALUE].number));
    return filter_make_buffer(filter, 0, queue, sizeof table, table, error);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (filter->changed && !make_table(filter, frame->queue, error))
        return false;
    struct launch launch = filter_launch(filter, frame);
    launch.memory[2] = filter->buffers[0];
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type filter_gamma = {
    .name = "gamma",
    .title = "Gamma",
    .help = "brightens a dim picture",
    .aliases = {"eq", "brightness"},
    .parameters = {[VALUE] = {"value", "2 takes the square root; below 1 darkens", PARAMETER_NUMBER,
                              0.1, 10, 2, .step = STEP_LEADS}},
    .buffer_count = 1,
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = enqueue,
};
