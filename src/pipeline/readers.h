/* For --on-demand: whether any program reads one of the virtual cameras. */
#pragma once

#include "pipeline/delivery.h"

#include <pthread.h>

/* A zeroed one is always there. */
struct readers {
    atomic_bool waived; /* set by the owner: frames are wanted even if nothing reads */
    char notice[256];   /* what to say while it is not */
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct sink *cameras[DELIVERY_MAX_OUTPUTS];
    int count;
};

bool readers_open(struct readers *readers, struct sink *const *sinks, int sink_count,
                  struct error *error);
/* Call it before the sinks are closed. A thread that still asks then no longer touches them. */
void readers_close(struct readers *readers);

/* Any thread. */
bool readers_want_frames(struct readers *readers);
