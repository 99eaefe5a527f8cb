/* Collects every filtered frame's timing, in order, for --stats and the latency lines. In a live
 * run no frame waits for their reader. Any thread. */
#pragma once

#include "base/outcome.h"
#include "pipeline/timing/history.h"
#include "pipeline/timing/stats.h"
#include "pipeline/timing/summary.h"

#include <pthread.h>

enum { REPORT_WAITING = 8 };

struct report_params {
    const char *stats; /* the path of the CSV file, "-", or NULL */
    bool overwrite, print_all, video_on_stdout, live;
    struct outcome *outcome;
};

struct report {
    struct report_params params;
    FILE *text;            /* standard output, unless that carries video */
    int stats_descriptor;  /* 0 unless the CSV file has one of its own */
    atomic_bool print_all; /* set by the owner: every frame gets its line */
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct stats stats;
    struct history history;
    struct summary summary;
    struct timing waiting[REPORT_WAITING];
    long added, completed;
    bool print_next;
    bool on_screen; /* a frame's timing is complete once it, or a later one, has been drawn */
};

bool report_open(struct report *report, const struct report_params *params, struct error *error);
/* Completes the frames that were never drawn, and prints the summary if asked. Accepts a zeroed or
 * half-open one. */
void report_close(struct report *report, bool summarise);

/* Keeps other threads out for good, so that it can be closed while one is stuck. False if that one
 * is stuck in here. */
bool report_seize(struct report *report);

void report_set_on_screen(struct report *report, bool on_screen);
void report_filtered(struct report *report, const struct timing *timing);
void report_drawn(struct report *report, const struct frame *frame, double draw_ms);

/* Prints the last frame's line, or the first one's when it comes. */
void report_print_latency(struct report *report);

/* Prints the typical line if `chain` has been running for `seconds`, and tells whether it has. */
bool report_print_typical(struct report *report, const struct chain *chain, double seconds);

void report_print_chain(struct report *report, const struct chain *chain);

/* Sets the HUD's figures. */
void report_fill_hud(struct report *report, struct hud *hud);

/* What a filter of this chain has last measured. It is 0 unless that chain runs. */
double report_measured(struct report *report, const struct chain *chain, int index);
