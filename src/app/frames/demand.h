/* For --on-demand: whether any program reads one of the virtual cameras. */
#pragma once

#include "app/settings/options.h"
#include "sink/sink.h"

#include <pthread.h>

/* A zeroed one is always there. */
struct demand {
    char notice[256]; /* what to say while it is not */
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct sink *cameras[OPTIONS_MAX_OUTPUTS];
    int count;
};

bool demand_open(struct demand *demand, struct sink *const *sinks, int sink_count,
                 struct error *error);
/* Call it before the sinks are closed. A thread that still asks then no longer touches them. */
void demand_close(struct demand *demand);

/* Any thread. */
bool demand_is_there(struct demand *demand);
