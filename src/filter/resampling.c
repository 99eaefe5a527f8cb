#include "filter/resampling.h"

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

/* Each source pixel counts by how much of it the target pixel covers. */
static void cover(union resampling_word *entry, int taps, double begin, double width)
{
    entry->first = (int)floor(begin + 1e-9);
    for (int i = 0; i < taps; i++) {
        double covered = fmin(entry->first + i + 1, begin + width) - fmax(entry->first + i, begin);
        entry[1 + i].weight = (float)(fmax(covered, 0) / width);
    }
}

/* `place` is in source pixels, counted from the middle of the first. */
static void interpolate(union resampling_word *entry, int taps, double place)
{
    entry->first = (int)floor(place) + 1 - taps / 2;
    for (int i = 0; i < taps; i++) {
        double distance = fabs(entry->first + i - place);
        entry[1 + i].weight = (float)(taps == 4 ? cubic(distance) : 1 - distance);
    }
}

/* Within a source pixel there is no blend, and across an edge a linear one. */
static double place_for_enlarged_area(int index, double scale, double growth)
{
    double first = floor(index * scale), beyond = (index + 1) - (first + 1) * growth;
    return first + (beyond <= 0 ? 0 : beyond - floor(beyond));
}

bool resampling_make(struct resampling *resampling, enum resampling_method method, int from, int to,
                     bool enlarging, struct error *error)
{
    double growth = (double)to / from, scale = 1 / growth; /* rounded as OpenCV's is */
    int taps = resampling_count_taps(method, from, to, enlarging);
    resampling->bytes = (size_t)((to + RESAMPLING_SPARE) * (1 + taps)) * sizeof *resampling->words;
    union resampling_word *entry = resampling->words = error_allocate(resampling->bytes, error);
    for (int i = 0; entry && i < to + RESAMPLING_SPARE; i++, entry += 1 + taps) {
        int index = min_int(i, to - 1);
        if (method == RESAMPLE_NEAREST)
            entry->first = min_int((int)floor(index * scale), from - 1);
        else if (method != RESAMPLE_AREA)
            interpolate(entry, taps, (index + 0.5) * scale - 0.5);
        else if (enlarging)
            interpolate(entry, taps, place_for_enlarged_area(index, scale, growth));
        else
            cover(entry, taps, index * scale, scale);
    }
    return entry != NULL;
}
