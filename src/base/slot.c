#include "base/slot.h"

#include "base/clock.h"
#include "base/thread.h"

#include <math.h>

static void release_frame(void *item)
{
    struct frame *frame = item;
    frame_release(&frame);
}

void slot_init(struct slot *slot, enum slot_policy policy)
{
    *slot = (struct slot){.policy = policy,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .release = release_frame};
}

void slot_destroy(struct slot *slot)
{
    if (slot->item)
        slot->release(slot->item);
    slot->item = NULL;
    pthread_cond_destroy(&slot->changed);
    pthread_mutex_destroy(&slot->lock);
}

enum slot_result slot_put_item(struct slot *slot, void *item)
{
    pthread_mutex_lock(&slot->lock);
    while (slot->policy == SLOT_EVERY && slot->item && !slot->closed)
        pthread_cond_wait(&slot->changed, &slot->lock);
    enum slot_result result = slot->closed ? SLOT_CLOSED : slot->item ? SLOT_DISPLACED : SLOT_OK;
    if (result != SLOT_OK)
        slot->release(slot->closed ? item : slot->item);
    if (result != SLOT_CLOSED)
        slot->item = item;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
    return result;
}

enum slot_result slot_put(struct slot *slot, struct frame *frame)
{
    return slot_put_item(slot, frame_retain(frame));
}

static bool wait_for_change(struct slot *slot, double deadline)
{
    return thread_wait(&slot->changed, &slot->lock, deadline);
}

enum slot_result slot_take_item(struct slot *slot, double deadline, void **item)
{
    pthread_mutex_lock(&slot->lock);
    if (slot->taker_busy) {
        slot->taker_busy = false;
        slot->busy_seconds = clock_now() - slot->taken;
        pthread_cond_broadcast(&slot->changed);
    }
    while (!slot->item && !slot->closed && !slot->nudged && wait_for_change(slot, deadline))
        continue;
    slot->nudged = false;
    *item = slot->item;
    slot->item = NULL;
    slot->taker_busy = *item != NULL;
    slot->taken = clock_now();
    enum slot_result result = *item ? SLOT_OK : slot->closed ? SLOT_CLOSED : SLOT_EMPTY;
    pthread_mutex_unlock(&slot->lock);
    pthread_cond_broadcast(&slot->changed);
    return result;
}

enum slot_result slot_take(struct slot *slot, double deadline, struct frame **frame)
{
    void *item;
    enum slot_result result = slot_take_item(slot, deadline, &item);
    *frame = item;
    return result;
}

bool slot_is_full(struct slot *slot)
{
    pthread_mutex_lock(&slot->lock);
    bool full = slot->item != NULL;
    pthread_mutex_unlock(&slot->lock);
    return full;
}

void slot_await_demand(struct slot *slot, double lead)
{
    pthread_mutex_lock(&slot->lock);
    while (!slot->closed && (slot->item || slot->taker_busy) &&
           wait_for_change(slot, slot->item ? INFINITY : slot->taken + slot->busy_seconds - lead))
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
