#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double numbers_percentile(double *values, int count, double fraction)
{
    if (count == 0)
        return 0;
    qsort(values, (size_t)count, sizeof *values, compare);
    return values[clamp_int((int)ceil(fraction * count) - 1, 0, count - 1)];
}

void numbers_fit(int *width, int *height, int room_width, int room_height)
{
    double scale = fmin((double)room_width / *width, (double)room_height / *height);
    *width = max_int((int)lround(*width * scale), 1);
    *height = max_int((int)lround(*height * scale), 1);
}
