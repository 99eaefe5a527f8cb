/* The weights are those of OpenCV's 8-bit CPU path, so that every byte agrees with it. */
#include "filter/gaussian.h"

#include "base/numbers.h"
#include "embedded.h"

#include <math.h>

enum { SIZE, SIGMA };
enum { WEIGHT_TOTAL = 256, MAX_RADIUS = FILTER_MAX_SIZE / 2 };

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
    double *values = spec->values;
    if (isnan(values[SIZE]) && values[SIGMA] > 0)
        values[SIZE] = gaussian_size_for(values[SIGMA]);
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

bool gaussian_write_source(struct filter *filter, const struct compute *compute, int size,
                           double sigma, FILE *source)
{
    struct weights weights = weights_for(size, sigma);
    if (weights.radius == 0)
        return filter_copy.write_source(filter, compute, source);

    struct tiling tiling = tiling_for_gaussian(compute, 2 * weights.radius + 1);
    /* Taps are taken for a whole tile or quad at once, also where some of it is out of reach. */
    int padding = max_int(tiling.tile_height, 8);
    fprintf(source, "#define RADIUS %d\n#define PADDING %d\n#define WEIGHT_PAIRS(F)",
            weights.radius, padding);
    for (int offset = -weights.radius - padding; offset <= weights.radius + padding; offset++)
        fprintf(source, " F(%d, %d),", weight_at(&weights, offset),
                weight_at(&weights, offset + 1));
    fputc('\n', source);
    return filter_write(filter, tiling, source, embedded_lanes_weigh_cl, embedded_gaussian_cl);
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    const double *values = filter->spec.values;
    return gaussian_write_source(filter, compute, (int)values[SIZE], values[SIGMA], source);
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
    .derive = derive,
    .write_source = write_source,
    .enqueue = filter_enqueue_blocks,
};
