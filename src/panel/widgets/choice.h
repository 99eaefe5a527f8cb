/* A drop-down list whose entries have a title for the user and a value for the run. */
#pragma once

#include "panel/widgets/layout.h"

/* It emits "notify::selected". */
GtkWidget *choice_new(void);

/* Entries are collected, and then shown all at once. Both texts are copied. A value that is there
 * already is left out. */
void choice_offer(GtkWidget *widget, const char *title, const char *value);
/* Shows the entries that were offered since the last call, with this value chosen. */
void choice_show(GtkWidget *widget, const char *value);

/* "" while there is no entry. */
const char *choice_value(GtkWidget *widget);
