/* Which source pixels make each target pixel along one axis, and with what weights, by the rules of
 * cv::resize. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum resampling_method { RESAMPLE_NEAREST, RESAMPLE_LINEAR, RESAMPLE_CUBIC, RESAMPLE_AREA };

/* The last entry is repeated this often, for kernels that work on whole chunks. */
enum { RESAMPLING_SPARE = 17 };

/* For each target pixel: its first source pixel as a word, then a 16-bit weight out of 16384 for
 * each tap, filled up to whole words. Only taps of weight 0 lie outside the source, at its end. */
struct resampling {
    int32_t *words;
    size_t bytes;
};

/* The number of taps where the method fixes it, or 0. */
int resampling_taps(enum resampling_method method);

/* `enlarging` is whether either axis grows, which makes `area` interpolate. */
int resampling_count_taps(enum resampling_method method, int from, int to, bool enlarging);

/* The caller frees the words. */
bool resampling_make(struct resampling *resampling, enum resampling_method method, int from, int to,
                     bool enlarging, struct error *error);
