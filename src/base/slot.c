#include "base/slot.h"

#include "base/clock.h"

#include <math.h>

void slot_init(struct slot *slot, enum slot_policy policy)
{
    *slot = (struct slot){.policy = policy};
    pthread_mutex_init(&slot->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&slot->changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

void slot_destroy(struct slot *slot)
{
    frame_release(&slot->frame);
    pthread_cond_destroy(&slot->changed);
    pthread_mutex_destroy(&slot->lock);
}

enum slot_result slot_put(struct slot *slot, struct frame *frame)
{
    pthread_mutex_lock(&slot->lock);
    while (slot->policy == SLOT_EVERY && slot->frame && !slot->closed)
        pthread_cond_wait(&slot->changed, &slot->lock);
    enum slot_result result = SLOT_CLOSED;
    if (!slot->closed) {
        result = slot->frame ? SLOT_DISPLACED : SLOT_OK;
        frame_release(&slot->frame);
        slot->frame = frame_retain(frame);
    }
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
    return result;
}

static bool wait_for_change(struct slot *slot, double deadline)
{
    if (deadline <= clock_now())
        return false;
    if (isinf(deadline))
        return pthread_cond_wait(&slot->changed, &slot->lock) == 0;
    struct timespec until = clock_timespec(deadline);
    return pthread_cond_timedwait(&slot->changed, &slot->lock, &until) == 0;
}

enum slot_result slot_take(struct slot *slot, double deadline, struct frame **frame)
{
    pthread_mutex_lock(&slot->lock);
    if (slot->taker_busy) {
        slot->taker_busy = false;
        slot->busy_seconds = clock_now() - slot->taken;
        pthread_cond_broadcast(&slot->changed);
    }
    while (!slot->frame && !slot->closed && !slot->nudged && wait_for_change(slot, deadline))
        continue;
    slot->nudged = false;
    *frame = slot->frame;
    slot->frame = NULL;
    slot->taker_busy = *frame != NULL;
    slot->taken = clock_now();
    enum slot_result result = *frame ? SLOT_OK : slot->closed ? SLOT_CLOSED : SLOT_EMPTY;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
    return result;
}

void slot_await_demand(struct slot *slot, double lead)
{
    pthread_mutex_lock(&slot->lock);
    while (!slot->closed && (slot->frame || slot->taker_busy) &&
           wait_for_change(slot, slot->frame ? INFINITY : slot->taken + slot->busy_seconds - lead))
        continue;
    pthread_mutex_unlock(&slot->lock);
}

bool slot_await_close(struct slot *slot, double deadline)
{
    pthread_mutex_lock(&slot->lock);
    while (!slot->closed && wait_for_change(slot, deadline))
        continue;
    bool closed = slot->closed;
    pthread_mutex_unlock(&slot->lock);
    return closed;
}

void slot_nudge(struct slot *slot)
{
    pthread_mutex_lock(&slot->lock);
    slot->nudged = true;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
}

void slot_close(struct slot *slot)
{
    pthread_mutex_lock(&slot->lock);
    slot->closed = true;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
}
