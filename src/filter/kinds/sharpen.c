#include "embedded.h"
#include "filter/kinds/gaussian.h"

enum { AMOUNT, SIGMA };

static struct gaussian_window window_of(const struct filter *filter)
{
    double sigma = filter->spec.values[SIGMA].number;
    return (struct gaussian_window){gaussian_size_for(sigma), sigma};
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    fprintf(source, "%s%s", embedded_lanes_float_cl, embedded_sharpen_cl);
    return gaussian_write_source(filter, compute, window_of(filter), source);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct launch launch = filter_launch(filter, frame);
    launch_add_float(&launch, filter->spec.values[AMOUNT].number);
    return gaussian_enqueue(filter, frame->queue, window_of(filter), &launch, error);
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
            [SIGMA] = {"sigma", "of the blur, in pixels", PARAMETER_NUMBER, 0.3, 42,
                       .default_value = 1},
        },
    .buffer_count = 1,
    .alpha = ALPHA_IGNORED,
    .has_general_program = true,
    .write_source = write_source,
    .enqueue = enqueue,
};
