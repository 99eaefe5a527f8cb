/* The latency of each chain on each device over the whole run, in memory that does not grow. */
#pragma once

#include "pipeline/timing/timing.h"

/* Past this many, a new one takes the place of that with the fewest frames. */
enum { SUMMARY_CAPACITY = 64 };

/* Starts as zeros. */
struct summary {
    struct tally *tallies[SUMMARY_CAPACITY]; /* in the order of first use */
    int count;
};

void summary_add(struct summary *summary, const struct timing *timing);
/* Its percentiles are within half a percent. */
void summary_print(const struct summary *summary, bool on_screen, FILE *stream);
void summary_free(struct summary *summary);
