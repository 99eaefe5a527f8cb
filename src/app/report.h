/* Collects every filtered frame's timing, in order, for --stats and the latency lines. Any thread.
 */
#pragma once

#include "app/history.h"
#include "app/options.h"
#include "app/outcome.h"
#include "app/stats.h"

#include <pthread.h>

enum { REPORT_WAITING = 8 };

struct report {
    FILE *text; /* standard output, unless that carries video */
    const char *device;
    bool on_screen; /* a frame's timing is complete once it, or a later one, has been drawn */
    struct outcome *outcome;
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct stats stats;
    struct history history;
    struct timing waiting[REPORT_WAITING];
    long added, completed;
    bool print_all, print_next;
};

bool report_open(struct report *report, const struct options *options, const char *device,
                 bool on_screen, struct outcome *outcome, struct error *error);
/* Completes the frames that were never drawn. Accepts a zeroed or half-open one. */
void report_close(struct report *report);

void report_filtered(struct report *report, const struct timing *timing);
void report_drawn(struct report *report, const struct frame *frame, double draw_ms);

/* Prints the last frame's line, or the first one's when it comes. */
void report_print_latency(struct report *report);
void report_toggle_latency(struct report *report);

/* Prints the typical line if `chain` has been running for `seconds`, and tells whether it has. */
bool report_print_typical(struct report *report, const struct chain *chain, double seconds);

void report_print_chain(struct report *report, const struct chain *chain);
