#include "embedded.h"
#include "filter/filter.h"

#include <math.h>

enum { SIZE, COLOUR, SPACE };
enum { MAX_SIZE = 41 };

static struct tiling tiling_for(const struct compute *compute)
{
    if (compute->lanes == LANES_STANDARD)
        return (struct tiling){METHOD_ONLY, 1, 4, 32, 32, 256, 0};
    return tiling_for_neighbours(compute);
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    int radius = (filter->general ? MAX_SIZE : (int)filter->spec.values[SIZE].number) / 2;
    fprintf(source, "#define RADIUS %d\n#define REACHES", radius);
    for (int row = 0; row <= radius; row++)
        fprintf(source, " %d,", (int)sqrt(radius * radius - row * row));
    fputc('\n', source);
    return filter_write(filter, tiling_for(compute), source, embedded_lanes_float_cl,
                        embedded_neighbours_cl, embedded_bilateral_cl);
}

/* What turns a squared distance into the base 2 logarithm of its weight. */
static double falloff(double sigma)
{
    return -0.5 * M_LOG2E / (sigma * sigma);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct launch launch = filter_launch(filter, frame);
    launch_add_float(&launch, falloff(filter->spec.values[COLOUR].number));
    launch_add_float(&launch, falloff(filter->spec.values[SPACE].number));
    launch_add(&launch, (int)filter->spec.values[SIZE].number / 2);
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type filter_bilateral = {
    .name = "bilateral",
    .title = "Bilateral",
    .help = "smooths within edges; within 1 level of cv::bilateralFilter",
    .aliases = {"smartblur"},
    .parameters =
        {
            [SIZE] = {"size", "window width", PARAMETER_WINDOW, 3, MAX_SIZE, 9, .step = STEP_LEADS},
            [COLOUR] = {"color", "sigma of the differences in colour, in levels", PARAMETER_NUMBER,
                        0.1, 1000, .default_value = 30},
            [SPACE] = {"space", "sigma of the distance, in pixels", PARAMETER_NUMBER, 0.1, 1000, 3,
                       .step = STEP_FOLLOWS},
        },
    .alpha = ALPHA_IGNORED,
    .has_general_program = true,
    .write_source = write_source,
    .enqueue = enqueue,
};
