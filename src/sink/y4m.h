/* Writing Y4M: a line of text, and another before each raw frame. */
#pragma once

#include "sink/sink.h"

struct y4m {
    double rate;
    bool colour_at_left;
    long frames;
};

/* The frames that a Y4M output wants. */
struct frame_shape y4m_shape(const struct sink_params *params);
struct y4m y4m_begin(const struct sink_params *params);
/* Sets errno on failure. */
bool y4m_write(struct y4m *y4m, int descriptor, const struct frame *frame);
