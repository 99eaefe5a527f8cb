#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void numbers_sort(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare);
}

double numbers_percentile(double *values, int count, double fraction)
{
    if (count == 0)
        return 0;
    numbers_sort(values, count);
    return values[clamp_int((int)ceil(fraction * count) - 1, 0, count - 1)];
}

void numbers_fit(int *width, int *height, int room_width, int room_height)
{
    double scale = fmin((double)room_width / *width, (double)room_height / *height);
    *width = max_int((int)lround(*width * scale), 1);
    *height = max_int((int)lround(*height * scale), 1);
}

struct fraction numbers_fraction(double value)
{
    /* Each step of the continued fraction is made from the two before it. */
    double above[2] = {0, 1}, below[2] = {1, 0};
    for (double rest = value; fabs(above[1] - value * below[1]) > 1e-9 * above[1];) {
        double whole = floor(rest);
        double next_above = whole * above[1] + above[0], next_below = whole * below[1] + below[0];
        if (fmax(next_above, next_below) > 1e8)
            break;
        above[0] = above[1], above[1] = next_above;
        below[0] = below[1], below[1] = next_below;
        rest = 1 / (rest - whole);
    }
    return (struct fraction){(int)above[1], (int)below[1]};
}
