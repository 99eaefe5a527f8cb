/* The labels of a split picture: each side's chain, and the time that it takes. Main thread. */
#pragma once

#include "pipeline/preview.h"

enum { SPLIT_SAMPLES = 32 };

/* Starts as zeros. */
struct split_labels {
    struct split_side {
        char name[TEXT_BOX_BYTES];
        double ms[SPLIT_SAMPLES]; /* since the label was last set */
        int count;
        double due; /* when to set it next */
    } sides[SIDES];
};

/* Call it for each pair that is shown. A time is the median of the last half second. */
void split_labels_update(struct split_labels *labels, const struct preview_pair *pair,
                         struct window *window);
