/* The head-up display (HUD): a text box that says what runs and how fast, with a graph of each
 * frame's time by stage. */
#pragma once

#include "window/text_box.h"

#include <stdbool.h>

/* The parts are decode, upload, filter, download, draw, and the waits between them. */
enum { HUD_PARTS = 6, HUD_FRAMES = 120 };

struct hud {
    char chain[TEXT_BOX_BYTES], source[TEXT_BOX_BYTES], mode[64];
    const char *device;
    bool paused;

    int width, height; /* of the source's frame that is shown, which `mode` is made from */
    double rate;       /* frames a second */
    long dropped;
    double median_ms, worst_ms; /* from capture to the screen: p50 and p99 */
    double budget_ms;           /* from one frame to the next */
    double typical_ms[HUD_PARTS];
    double frames[HUD_FRAMES][HUD_PARTS]; /* the newest last; zeros before the first */
};

const char *hud_part_name(int part);

/* Draws the HUD, without the graph where that would take up most of a window of this height. */
cairo_surface_t *hud_draw(const struct hud *hud, double letter_size, int window_height);
/* Draws the status line, which has only the chain, the rate and the latency. */
cairo_surface_t *hud_draw_line(const struct hud *hud, double letter_size, double room);
