/* Writes Y4M: a line of text, and another before each raw frame. The format has one rate and no
 * time stamps, so a frame is repeated for as long as it is to be shown. */
#pragma once

#include "sink/sink.h"

struct y4m {
    struct sink_params params;
    double rate;
    double start;       /* the time of the first frame */
    long frames;        /* that have been written, with repeats */
    struct frame *last; /* kept for repeating, or NULL */
};

/* Gives the shape of the frames that a Y4M output wants. */
struct frame_shape y4m_shape(const struct sink_params *params);
struct y4m y4m_begin(const struct sink_params *params);

/* These two set errno on failure. */
bool y4m_write(struct y4m *y4m, int descriptor, struct frame *frame, bool live);
/* Repeats the last frame of a complete conversion for its duration, and lets go of it. */
bool y4m_end(struct y4m *y4m, int descriptor, bool complete);
