/* A slider that gives round numbers. It is logarithmic where its range spans several magnitudes. */
#pragma once

#include "panel/widgets/layout.h"

struct slider_range {
    double minimum, maximum;
    double step;      /* values are the minimum and multiples of this; 0 leaves that open */
    double mark;      /* where it snaps, if that lies within the range */
    const char *unit; /* a constant to show after the value; NULL shows no value */
};

/* Adds it to a row, after its value. It emits "value-changed". */
GtkWidget *slider_add(GtkWidget *row, const char *name, struct slider_range range);
double slider_value(GtkWidget *slider);
void slider_show(GtkWidget *widget, double value);
/* Grays it out and hides its value, or undoes that. */
void slider_set_in_use(GtkWidget *widget, bool in_use);
