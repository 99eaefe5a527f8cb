#include "filter/kinds/resampling.h"

#include "base/numbers.h"

#include <math.h>

int resampling_taps(enum resampling_method method)
{
    static const int taps[] = {
        [RESAMPLE_NEAREST] = 1, [RESAMPLE_LINEAR] = 2, [RESAMPLE_CUBIC] = 4, [RESAMPLE_AREA] = 0};
    return taps[method];
}

int resampling_count_taps(enum resampling_method method, int from, int to, bool enlarging)
{
    if (method != RESAMPLE_AREA)
        return resampling_taps(method);
    return enlarging ? 2 : divide_up(from, to) + (from % to != 0);
}

/* Keys's cubic with the slope -0.75. */
static double cubic(double distance)
{
    const double slope = -0.75;
    return distance <= 1 ? ((slope + 2) * distance - (slope + 3)) * distance * distance + 1
                         : slope * (((distance - 5) * distance + 8) * distance - 4);
}

struct axis {
    enum resampling_method method;
    int from, taps;
    double growth, scale;
    bool averages; /* each source pixel counts by how much of it the target pixel covers */
};

/* Within a source pixel there is no blend, and across an edge a linear one. Where the edges of both
 * grids meet, rounding picks the pixel, so it is done in single precision as in OpenCV. */
static double place_for_enlarged_area(int index, double scale, double growth)
{
    double first = floor(index * scale), beyond = (float)((index + 1) - (first + 1) * growth);
    return first + (beyond <= 0 ? 0 : beyond - floor(beyond));
}

/* Where a target pixel lies in the source: its left edge if the axis averages, or else its middle,
 * counted from the middle of the first source pixel. */
static double place_of(const struct axis *axis, int index)
{
    if (axis->method == RESAMPLE_NEAREST)
        return floor(index * axis->scale);
    if (axis->method != RESAMPLE_AREA)
        return (index + 0.5) * axis->scale - 0.5;
    return axis->averages ? index * axis->scale
                          : place_for_enlarged_area(index, axis->scale, axis->growth);
}

static double weight_of(const struct axis *axis, double place, int pixel)
{
    if (axis->averages)
        return fmax(fmin(pixel + 1, place + axis->scale) - fmax(pixel, place), 0) / axis->scale;
    return axis->method == RESAMPLE_CUBIC ? cubic(fabs(pixel - place)) : 1 - fabs(pixel - place);
}

/* Taps outside the source go to its edge. Rounding is carried on, so that the sum is exact. */
static void fill_entry(const struct axis *axis, int index, int32_t *entry)
{
    double place = place_of(axis, index), sum = 0;
    int first =
        axis->averages ? (int)floor(place + 1e-9) : (int)floor(place) - (axis->taps - 1) / 2;
    entry[0] = clamp_int(first, 0, axis->from - 1);
    long given = 0;
    for (int pixel = first; pixel < first + axis->taps; pixel++) {
        sum += weight_of(axis, place, pixel);
        int tap = clamp_int(pixel, 0, axis->from - 1) - entry[0];
        int16_t *weight = (int16_t *)(entry + 1) + tap;
        *weight = (int16_t)(*weight + lround(sum * 16384) - given);
        given = lround(sum * 16384);
    }
}

bool resampling_make(struct resampling *resampling, enum resampling_method method, int from, int to,
                     bool enlarging, struct error *error)
{
    double growth = (double)to / from; /* and the scale from that, to round as OpenCV does */
    struct axis axis = {method, from,       resampling_count_taps(method, from, to, enlarging),
                        growth, 1 / growth, method == RESAMPLE_AREA && !enlarging};
    int words = 1 + divide_up(axis.taps, 2);
    resampling->bytes = (size_t)((to + RESAMPLING_SPARE) * words) * sizeof *resampling->words;
    resampling->words = error_allocate(resampling->bytes, error);
    for (int i = 0; resampling->words && i < to + RESAMPLING_SPARE; i++)
        fill_entry(&axis, min_int(i, to - 1), resampling->words + i * words);
    return resampling->words != NULL;
}
