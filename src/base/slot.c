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
    if (isinf(deadline))
        return pthread_cond_wait(&slot->changed, &slot->lock) == 0;
    struct timespec until = clock_timespec(deadline);
    return pthread_cond_timedwait(&slot->changed, &slot->lock, &until) == 0;
}

enum slot_result slot_take(struct slot *slot, double deadline, struct frame **frame)
{
    pthread_mutex_lock(&slot->lock);
    while (!slot->frame && !slot->closed && wait_for_change(slot, deadline))
        continue;
    *frame = slot->frame;
    slot->frame = NULL;
    enum slot_result result = *frame ? SLOT_OK : slot->closed ? SLOT_CLOSED : SLOT_EMPTY;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
    return result;
}

void slot_close(struct slot *slot)
{
    pthread_mutex_lock(&slot->lock);
    slot->closed = true;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
}
