/* The latest frames, and the latency line and the HUD that sum them up. */
#pragma once

#include "pipeline/timing/timing.h"
#include "window/hud.h"

enum { HISTORY_FRAMES = 256 };

/* Starts as zeros. */
struct history {
    struct timing last;
    long total;     /* frames in the whole run */
    long count;     /* frames since the chain or the device changed */
    double started; /* when the first of those was captured */
    long dropped;   /* in the whole run */
    struct sample {
        double ms[STAGES], captured;
        long sequence;
        bool unseen;
    } samples[HISTORY_FRAMES];
};

void history_add(struct history *history, const struct timing *timing);

/* Prints the stages of the last frame, or with `typical` their medians. Needs one frame. */
void history_print(const struct history *history, bool typical, bool on_screen, FILE *stream);

/* Sets the HUD's figures. */
void history_fill_hud(const struct history *history, struct hud *hud);
