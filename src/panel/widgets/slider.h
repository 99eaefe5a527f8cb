/* A slider that gives round numbers. It is logarithmic where its range spans several magnitudes. */
#pragma once

#include "panel/widgets/layout.h"

struct slider_range {
    double minimum, maximum;
    double step;      /* values are the minimum and multiples of this; 0 leaves that open */
    double mark;      /* where it snaps, if that lies within the range */
    const char *unit; /* a constant to show after the value; NULL shows no value */
};

/* It emits "value-changed". */
GtkWidget *slider_new(struct slider_range range);
double slider_value(GtkWidget *slider);
void slider_show(GtkWidget *slider, double value);
