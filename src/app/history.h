/* The latest frames of one chain, and the latency line that sums them up. */
#pragma once

#include "app/timing.h"

enum { HISTORY_FRAMES = 256 };

/* Starts as zeros. */
struct history {
    struct timing last;
    long count;     /* frames since the chain changed */
    double started; /* when the first of them was captured */
    long dropped;   /* in the whole run */
    double ms[HISTORY_FRAMES][STAGES], captured[HISTORY_FRAMES];
    long sequences[HISTORY_FRAMES];
};

void history_add(struct history *history, const struct timing *timing);

/* Prints the stages of the last frame, or with `typical` their medians. Needs one frame. */
void history_print(const struct history *history, bool typical, bool on_screen, FILE *stream);
