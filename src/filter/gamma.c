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
        table[level] = (uint8_t)lround(255 * pow(level / 255.0, 1 / filter->spec.values[VALUE]));
    return filter_remember(filter, 0, queue, sizeof table, table, error);
}

static bool enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error)
{
    if (!filter->memories[0] && !make_table(filter, queue, error))
        return false;
    struct launch launch = filter_launch(filter, from, to);
    launch.memory[2] = filter->memories[0];
    return queue_launch(queue, &launch, error);
}

const struct filter_type filter_gamma = {
    .name = "gamma",
    .title = "Gamma",
    .help = "brightens a dim picture",
    .aliases = {"eq", "brightness"},
    .parameters = {[VALUE] = {"value", "2 takes the square root; below 1 darkens", PARAMETER_NUMBER,
                              0.1, 10, 2, .step = STEP_LEADS}},
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = enqueue,
};
