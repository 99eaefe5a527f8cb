/* Collects every filtered frame's timing, in order, for --stats and the latency lines. Any thread.
 */
#pragma once

#include "app/settings/options.h"
#include "app/timing/history.h"
#include "app/timing/stats.h"
#include "app/timing/summary.h"
#include "base/outcome.h"

#include <pthread.h>

enum { REPORT_WAITING = 8 };

struct report {
    FILE *text;     /* standard output, unless that carries video */
    FILE *aside;    /* the same, unless a program may be reading lines or rows there */
    bool on_screen; /* a frame's timing is complete once it, or a later one, has been drawn */
    struct outcome *outcome;
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct stats stats;
    struct history history;
    struct summary summary;
    struct timing waiting[REPORT_WAITING];
    long added, completed;
    bool print_all, print_next;
};

bool report_open(struct report *report, const struct options *options, bool on_screen,
                 struct outcome *outcome, struct error *error);
/* Completes the frames that were never drawn, and prints the summary if asked. Accepts a zeroed or
 * half-open one. */
void report_close(struct report *report, bool summarise);

/* Keeps other threads out for good, so that it can be closed while one is stuck. False if that one
 * is stuck in here. */
bool report_seize(struct report *report);

void report_filtered(struct report *report, const struct timing *timing);
void report_drawn(struct report *report, const struct frame *frame, double draw_ms);

/* Prints the last frame's line, or the first one's when it comes. */
void report_print_latency(struct report *report);
/* Whether every frame's is printed from now on. */
bool report_toggle_latency(struct report *report);

/* Prints the typical line if `chain` has been running for `seconds`, and tells whether it has. */
bool report_print_typical(struct report *report, const struct chain *chain, double seconds);

void report_print_chain(struct report *report, const struct chain *chain);

/* Sets the gauge's figures. */
void report_fill_gauge(struct report *report, struct gauge *gauge);
