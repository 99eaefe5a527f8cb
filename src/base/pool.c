#include "base/pool.h"

#include <string.h>

static void empty(struct pool *pool, struct frame *frame)
{
    if (frame->data)
        pool->allocator.free(pool->allocator.context, frame);
    frame->data = NULL;
    frame->capacity = 0;
}

static bool claim(struct frame *frame)
{
    return atomic_compare_exchange_strong(&frame->references, &(int){0}, 1);
}

static bool fits(const struct pool *pool, const struct frame *frame, size_t bytes)
{
    return frame->data && frame->capacity >= bytes && frame->owner == pool->allocator.owner;
}

static bool reserve(struct pool *pool, struct frame *frame, size_t bytes, struct error *error)
{
    if (fits(pool, frame, bytes))
        return true;
    empty(pool, frame);
    frame->capacity = bytes;
    frame->owner = pool->allocator.owner;
    return pool->allocator.allocate(pool->allocator.context, frame, error);
}

static struct frame *hand_out(struct frame *frame, struct frame_shape shape, size_t bytes)
{
    frame_inherit(frame, &(struct frame){0});
    frame->shape = shape;
    frame->bytes = bytes;
    return frame;
}

static struct frame *acquire(struct pool *pool, struct frame_shape shape, size_t bytes, size_t room,
                             struct error *error)
{
    for (struct frame *frame = pool->frames; frame < pool->frames + POOL_CAPACITY; frame++) {
        if (!claim(frame))
            continue;
        if (reserve(pool, frame, room, error))
            return hand_out(frame, shape, bytes);
        frame_release(&frame);
        return NULL;
    }
    error_set(error, EXIT_FAILED, "all %d frames are in use; use fewer outputs", POOL_CAPACITY);
    return NULL;
}

/* Claims the first idle frame for which fits() gives the answer `fitting`. */
static struct frame *claim_where(struct pool *pool, size_t bytes, bool fitting)
{
    for (int i = 0; i < POOL_CAPACITY; i++) {
        struct frame *frame = &pool->frames[i];
        if (!claim(frame))
            continue;
        if (fits(pool, frame, bytes) == fitting)
            return frame;
        frame_release(&frame);
    }
    return NULL;
}

struct frame *pool_acquire(struct pool *pool, struct frame_shape shape, struct error *error)
{
    if (!frame_size_check(shape.width, shape.height, error))
        return NULL;
    return acquire(pool, shape, frame_shape_bytes(shape), frame_shape_bytes(shape), error);
}

struct frame *pool_acquire_bytes(struct pool *pool, struct frame_shape shape, size_t bytes,
                                 struct error *error)
{
    return acquire(pool, shape, bytes, (bytes | ((1 << 20) - 1)) + 1, error);
}

struct frame *pool_copy_bytes(struct pool *pool, struct frame_shape shape, const void *data,
                              size_t bytes, struct error *error)
{
    struct frame *frame = pool_acquire_bytes(pool, shape, bytes, error);
    if (frame)
        memcpy(frame->data, data, bytes);
    return frame;
}

struct frame *pool_copy(struct pool *pool, const struct frame *frame, struct error *error)
{
    struct frame *copy = pool_acquire(pool, frame->shape, error);
    if (copy) {
        memcpy(copy->data, frame->data, copy->bytes);
        frame_inherit(copy, frame);
    }
    return copy;
}

struct frame *pool_reuse(struct pool *pool, struct frame_shape shape)
{
    size_t bytes = frame_shape_bytes(shape);
    struct frame *frame = claim_where(pool, bytes, true);
    if (frame)
        return hand_out(frame, shape, bytes);
    pool->lacking = bytes;
    return NULL;
}

bool pool_restock(struct pool *pool, struct error *error)
{
    size_t bytes = atomic_exchange(&pool->lacking, 0);
    struct frame *frame = bytes ? claim_where(pool, bytes, false) : NULL;
    bool done = !frame || reserve(pool, frame, bytes, error);
    frame_release(&frame);
    return done;
}

void pool_trim(struct pool *pool)
{
    for (int i = 0; i < POOL_CAPACITY; i++) {
        struct frame *frame = &pool->frames[i];
        if (!claim(frame))
            continue;
        empty(pool, frame);
        frame_release(&frame);
    }
}

void pool_clear(struct pool *pool)
{
    for (int i = 0; i < POOL_CAPACITY; i++)
        empty(pool, &pool->frames[i]);
}
