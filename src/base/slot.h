/* Hands frames, or other items, from one thread to another. It holds one, so delay cannot build up.
 */
#pragma once

#include "base/frame.h"

#include <pthread.h>

enum slot_policy {
    SLOT_NEWEST, /* a new frame displaces one that was not taken */
    SLOT_EVERY,  /* the producer waits until it is taken */
};

struct slot {
    enum slot_policy policy;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*release)(void *item);

    /* Guarded by `lock`. */
    void *item;
    bool closed, nudged;
    bool taker_busy;            /* it has a frame, and has not come back for the next */
    double taken, busy_seconds; /* when it last got one, and how long it took over the one before */
};

enum slot_result {
    SLOT_OK,
    SLOT_DISPLACED, /* put: stored, at the cost of an older frame */
    SLOT_EMPTY,     /* take: the deadline passed, or it was nudged */
    SLOT_CLOSED,
};

void slot_init(struct slot *slot, enum slot_policy policy);
void slot_destroy(struct slot *slot);

/* The slot takes a reference of its own. */
enum slot_result slot_put(struct slot *slot, struct frame *frame);

/* Waits until `deadline` on the monotonic clock: 0 for not at all, INFINITY for ever.
 * The caller releases the frame. */
enum slot_result slot_take(struct slot *slot, double deadline, struct frame **frame);

/* These two pass other items than frames, once the owner has set `release`. The slot takes this one
 * over, and releases it if it is refused or displaced. */
enum slot_result slot_put_item(struct slot *slot, void *item);
enum slot_result slot_take_item(struct slot *slot, double deadline, void **item);
bool slot_is_full(struct slot *slot);

/* Waits until the slot is empty and the taker is waiting, or will be in `lead` seconds if it takes
 * as long as last time. Closing the slot ends the wait too. */
void slot_await_demand(struct slot *slot, double lead);

/* Waits until `deadline` at most, and tells whether the slot is closed. */
bool slot_await_close(struct slot *slot, double deadline);

/* Ends the current or next wait in slot_take(), with no frame. */
void slot_nudge(struct slot *slot);

/* Refuses further frames and wakes both sides. A waiting frame can still be taken. */
void slot_close(struct slot *slot);
