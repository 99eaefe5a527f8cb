/* The weights are those of OpenCV's 8-bit CPU path, so that every byte agrees with it. */
#include "filter/kinds/gaussian.h"

#include "base/numbers.h"
#include "embedded.h"

#include <math.h>

enum { SIZE, SIGMA };
enum { WEIGHT_TOTAL = 256, MAX_RADIUS = FILTER_MAX_SIZE / 2 };
/* Taps are taken for a whole tile or quad at once, also where some of it is out of reach. */
enum { PADDING = 8 };

/* Symmetric, so only the centre and one side are kept. */
struct weights {
    int radius;
    int at[MAX_RADIUS + 1]; /* by distance from the centre */
};

int gaussian_size_for(double sigma)
{
    return clamp_int((int)lrint(6 * sigma + 1) | 1, 3, FILTER_MAX_SIZE);
}

static void derive(struct filter_spec *spec)
{
    struct value *values = spec->values;
    if (!values[SIZE].given && values[SIGMA].number > 0)
        values[SIZE].number = gaussian_size_for(values[SIGMA].number);
}

static struct weights sampled_weights(int size, double sigma)
{
    struct weights weights = {.radius = size / 2, .at = {WEIGHT_TOTAL}};
    double curve[MAX_RADIUS + 1], sum = 0;
    for (int i = weights.radius; i > 0; i--) {
        curve[i] = exp(-0.5 / (sigma * sigma) * (i * i));
        sum += curve[i];
    }
    /* Each rounding error is carried inwards, and the centre takes what is left. */
    double scale = 1 / (2 * sum + 1), carried = 0;
    for (int i = weights.radius; i > 0; i--) {
        double exact = curve[i] * scale * WEIGHT_TOTAL + carried;
        weights.at[i] = (int)lrint(exact);
        carried = exact - weights.at[i];
        weights.at[0] -= 2 * weights.at[i];
    }
    while (weights.radius > 0 && weights.at[weights.radius] == 0)
        weights.radius--;
    return weights;
}

static struct weights weights_for(int size, double sigma)
{
    static const struct weights fixed[] = {
        {1, {128, 64}}, {2, {96, 64, 16}}, {3, {72, 56, 28, 8}}, {4, {60, 51, 30, 13, 4}}};
    if (sigma == 0 && size / 2 <= COUNT_OF(fixed))
        return fixed[size / 2 - 1];
    return sampled_weights(size, sigma > 0 ? sigma : 0.15 * size + 0.35);
}

static int weight_at(const struct weights *weights, int offset)
{
    int distance = max_int(offset, -offset);
    return distance <= weights->radius ? weights->at[distance] : 0;
}

bool gaussian_write_source(struct filter *filter, const struct compute *compute,
                           struct gaussian_window window, FILE *source)
{
    struct weights weights = weights_for(window.size, window.sigma);
    int radius = filter->general ? MAX_RADIUS : weights.radius;
    fprintf(source, "#define MAX_RADIUS %d\n#define PADDING %d\n#define WEIGHT_PAIRS(F)", radius,
            PADDING);
    for (int offset = -radius - PADDING; !filter->general && offset <= radius + PADDING; offset++)
        fprintf(source, " F(%d, %d),", weight_at(&weights, offset),
                weight_at(&weights, offset + 1));
    fputc('\n', source);
    struct tiling tiling = tiling_for_gaussian(compute, 2 * radius + 1, filter->general);
    if (tiling.method == METHOD_SAMPLED)
        return filter_write(filter, tiling, source, embedded_gaussian_sampled_cl);
    return filter_write(filter, tiling, source, embedded_lanes_weigh_cl, embedded_gaussian_cl);
}

bool gaussian_enqueue(struct filter *filter, struct queue *queue, struct gaussian_window window,
                      struct launch *launch, struct error *error)
{
    if (filter->general && filter->changed) {
        struct weights weights = weights_for(window.size, window.sigma);
        int table[2 * (MAX_RADIUS + PADDING) + 3] = {weights.radius};
        for (int i = 1; i < COUNT_OF(table); i++)
            table[i] = weight_at(&weights, i - 1 - PADDING - weights.radius);
        if (!filter_make_buffer(filter, 0, queue, sizeof table, table, error))
            return false;
    }
    launch->memory[2] = filter->general ? filter->buffers[0] : NULL;
    return queue_launch(queue, launch, error);
}

static struct gaussian_window window_of(const struct filter *filter)
{
    const struct value *values = filter->spec.values;
    return (struct gaussian_window){(int)values[SIZE].number, values[SIGMA].number};
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    struct gaussian_window window = window_of(filter);
    struct weights weights = weights_for(window.size, window.sigma);
    bool is_one_two_one = weights.radius == 1 && weights.at[1] == WEIGHT_TOTAL / 4;
    if (is_one_two_one && compute->lanes == LANES_VECTOR && !filter->general)
        return filter_write(filter, tiling_for_three_by_three(), source, embedded_three_by_three_cl,
                            embedded_gaussian_three_cl);
    return gaussian_write_source(filter, compute, window, source);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct launch launch = filter_launch(filter, frame);
    return gaussian_enqueue(filter, frame->queue, window_of(filter), &launch, error);
}

const struct filter_type filter_gaussian = {
    .name = "gaussian",
    .title = "Gaussian",
    .help = "a smooth blur; the same bytes as cv::GaussianBlur",
    .aliases = {"blur", "boxblur", "avgblur"},
    .parameters =
        {
            [SIZE] = {"size", "window width; follows sigma where only that is given",
                      PARAMETER_WINDOW, 3, FILTER_MAX_SIZE, 3, .step = STEP_LEADS},
            [SIGMA] = {"sigma", "standard deviation in pixels; 0 follows the size",
                       PARAMETER_NUMBER, 0, 1e6, 0, .step = STEP_FOLLOWS},
        },
    .buffer_count = 1,
    .has_general_program = true,
    .derive = derive,
    .write_source = write_source,
    .enqueue = enqueue,
};
