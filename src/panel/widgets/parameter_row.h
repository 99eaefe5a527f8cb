/* A row with the controls for one value, made from its entry in the filter table. */
#pragma once

#include "panel/run/run.h"
#include "panel/widgets/layout.h"

struct parameter_target {
    const char *command, *start; /* a new value is sent as COMMAND STARTvalue */
    /* The present value, which is NULL if there is none. `locked` starts as false. */
    const cJSON *(*find)(const struct run *run, int place, const char *name, bool *locked);
    int place;
};

/* `parameter` is as in `list filters`, and may also have a `title`, a `step`, and for a choice the
 * `values` of its `words`. It and the target are copied. */
void parameter_row_add(GtkWidget *card, struct run *run, const cJSON *parameter,
                       struct parameter_target target);

/* The size that a new filter gets. */
const char *parameter_first_size(const cJSON *parameter);
