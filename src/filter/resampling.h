/* Which source pixels make each target pixel along one axis, and with what weights, by the rules of
 * cv::resize. */
#pragma once

#include "base/error.h"

enum resampling_method { RESAMPLE_NEAREST, RESAMPLE_LINEAR, RESAMPLE_CUBIC, RESAMPLE_AREA };

/* The last entry is repeated this often, for kernels that work on whole runs. */
enum { RESAMPLING_SPARE = 16 };

struct resampling {
    /* For each target pixel, its first source pixel, which may lie outside, and a weight for each
     * tap. */
    union resampling_word {
        int first;
        float weight;
    } * words;
    size_t bytes;
};

/* The number of taps where the method fixes it, or 0. */
int resampling_taps(enum resampling_method method);

/* `enlarging` is whether either axis grows, which makes `area` interpolate. */
int resampling_count_taps(enum resampling_method method, int from, int to, bool enlarging);

/* The caller frees the words. */
bool resampling_make(struct resampling *resampling, enum resampling_method method, int from, int to,
                     bool enlarging, struct error *error);
