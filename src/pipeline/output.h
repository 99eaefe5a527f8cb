/* A sink with its thread, so that writing one frame overlaps filtering the next. */
#pragma once

#include "base/slot.h"
#include "base/thread.h"
#include "sink/sink.h"

struct output {
    struct sink *sink;
    /* Both are called on the output's thread. The first is for a sink that is not open yet. The
     * second is given NULL unless opening or writing has failed. */
    struct sink *(*open)(struct output *output, struct error *error);
    void (*on_end)(struct output *output, struct error *failure);
    void *context;

    struct slot slot; /* once it is closed and empty, the thread ends */
    struct thread thread;
    bool live;
};

/* Takes an output with its first four members set. `live` lets a slow sink skip frames instead of
 * holding up the rest. Once the thread has ended, or has failed to start, destroy the slot. */
bool output_start(struct output *output, bool live, struct error *error);
