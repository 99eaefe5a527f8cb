/* The panel that says what runs and how fast, with a graph of each frame's time by stage. */
#pragma once

#include "window/panel.h"

#include <stdbool.h>

/* Decode, upload, filter, download, draw, and the waits between them. */
enum { GAUGE_PARTS = 6, GAUGE_FRAMES = 120 };

struct gauge {
    char chain[PANEL_TEXT], source[PANEL_TEXT], mode[64];
    const char *device;
    bool paused, recording;

    int width, height; /* of the source's frame that is shown, which `mode` is made from */
    double rate;       /* frames a second */
    long dropped;
    double median_ms, worst_ms; /* from capture to the screen: p50 and p99 */
    double budget_ms;           /* from one frame to the next */
    double typical_ms[GAUGE_PARTS];
    double frames[GAUGE_FRAMES][GAUGE_PARTS]; /* the newest last; zeros before the first */
};

/* Without the graph where that would take up most of a window of this height. */
cairo_surface_t *gauge_draw(const struct gauge *gauge, double letter_size, int window_height);
