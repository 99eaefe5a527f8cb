#include "embedded.h"
#include "filter/gaussian.h"

enum { AMOUNT, SIGMA };

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    double sigma = filter->spec.values[SIGMA];
    fprintf(source, "%s%s", embedded_lanes_float_cl, embedded_sharpen_cl);
    return gaussian_write_source(filter, compute, gaussian_size_for(sigma), sigma, source);
}

static bool enqueue(struct filter *filter, struct queue *queue, const struct surface *from,
                    const struct surface *to, struct error *error)
{
    struct launch launch = filter_launch(filter, from, to);
    launch_add_float(&launch, filter->spec.values[AMOUNT]);
    return queue_launch(queue, &launch, error);
}

const struct filter_type filter_sharpen = {
    .name = "sharpen",
    .title = "Sharpen",
    .help = "unsharp mask: adds what a Gaussian blur would take away",
    .aliases = {"unsharp", "cas"},
    .parameters =
        {
            [AMOUNT] = {"amount", "how many times to add it", PARAMETER_NUMBER, 0, 20, 1,
                        .step = STEP_LEADS},
            [SIGMA] = {"sigma", "of the blur, in pixels", PARAMETER_NUMBER, 0.3, 42, .preset = 1},
        },
    .alpha = ALPHA_IGNORED,
    .write_source = write_source,
    .enqueue = enqueue,
};
