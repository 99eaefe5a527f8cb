/* A sink with its thread, so that writing one frame overlaps filtering the next. */
#pragma once

#include "base/outcome.h"
#include "base/slot.h"
#include "base/thread.h"
#include "sink/sink.h"

struct output {
    struct sink *sink;
    struct outcome *outcome;
    struct slot slot; /* once it is closed and empty, the thread ends */
    struct thread thread;
};

/* Holds the outcome until the thread ends. `live` lets a slow sink skip frames instead of holding
 * up the rest. */
bool output_start(struct output *output, struct sink *sink, bool live, struct outcome *outcome,
                  struct error *error);
/* The thread must have ended. The sink stays open. */
void output_destroy(struct output *output);
