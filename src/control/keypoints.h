/* Finds keypoints in the preview's frames, on a thread that gets only idle processor time. It takes
 * the newest frame whenever it is done with one. The main thread makes all calls. */
#pragma once

#include "base/buffer.h"
#include "base/log.h"
#include "base/slot.h"
#include "base/thread.h"
#include "base/waiter.h"
#include "window/window.h"

struct keypoints {
    const struct log *log;
    struct waiter *waiter; /* woken for each finding */
    struct thread thread;
    struct slot slot;
    bool on;
    struct frame *latest;
    char caption[128]; /* the count and time of those shown; may be empty */

    pthread_mutex_t lock;
    struct finding {
        struct buffer points;
        int width, height;
        char caption[128];
        bool fresh;
    } finding; /* guarded by `lock` */
    struct error failure;
    atomic_bool failed; /* `failure` is set, and the thread ends */
};

void keypoints_init(struct keypoints *keypoints, const struct log *log, struct waiter *waiter);
/* False if a search still runs at `deadline`. Accepts a zeroed one. */
bool keypoints_stop(struct keypoints *keypoints, double deadline);

/* Starts with the latest frame, so it works on a still picture too. */
void keypoints_toggle(struct keypoints *keypoints, struct window *window);

/* Each BGRA frame that has been shown, also while they are off. */
void keypoints_offer(struct keypoints *keypoints, struct frame *frame);

/* Hands a new finding to the window. After a failure they are off. */
bool keypoints_update(struct keypoints *keypoints, struct window *window, struct error *error);
