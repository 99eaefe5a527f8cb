/* Small arithmetic that every part needs. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high)
{
    return min_int(max_int(value, low), high);
}

static inline int divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline int round_up(int value, int step)
{
    return divide_up(value, step) * step;
}

void numbers_sort(double *values, int count);
/* Gives the value that `fraction` of the values do not exceed, or 0 for none. It sorts them. */
double numbers_percentile(double *values, int count, double fraction);

/* Scales a size to the largest with its aspect that fits the room. */
void numbers_fit(int *width, int *height, int room_width, int room_height);

struct fraction {
    int numerator, denominator;
};

/* The simplest fraction that is as good as a positive `value`, such as 30000/1001. */
struct fraction numbers_fraction(double value);
