/* For --on-demand: whether any program reads one of the virtual cameras. One thread at a time. */
#pragma once

#include "app/settings/options.h"
#include "sink/sink.h"
#include "v4l2/audience.h"

/* A zeroed one is always there. */
struct demand {
    struct audience audiences[OPTIONS_MAX_OUTPUTS];
    int count;
    char notice[256]; /* what to say while it is not */
};

/* After a failure too, it has to be closed. */
bool demand_open(struct demand *demand, struct sink *const *sinks, int sink_count,
                 struct error *error);
void demand_close(struct demand *demand);

bool demand_is_there(struct demand *demand);
