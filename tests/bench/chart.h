/* Times against a size, on logarithmic axes, as a PNG. */
#pragma once

#include "base/error.h"

enum { CHART_CURVES = 32 };

struct chart_curve {
    const char *name; /* NULL leaves it out */
    bool bold, dashed;
};

/* Points that follow each other with the same title share a panel. */
struct chart_point {
    char title[96];
    double size;
    const double *ms; /* one for each curve; NAN for none */
};

struct chart {
    const char *heading;
    struct chart_curve curves[CHART_CURVES];
    int curve_count;
    const int *ticks; /* sizes, from the axis's left end to its right */
    int tick_count;
    const struct chart_point *points;
    int point_count;
};

bool chart_write(const struct chart *chart, const char *path, struct error *error);
