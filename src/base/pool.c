#include "base/pool.h"

static void empty(struct pool *pool, struct frame *frame)
{
    if (frame->data)
        pool->allocator.free(pool->allocator.context, frame);
    frame->data = NULL;
    frame->capacity = 0;
}

static bool reserve(struct pool *pool, struct frame *frame, size_t bytes, struct error *error)
{
    if (frame->data && frame->capacity >= bytes)
        return true;
    empty(pool, frame);
    frame->capacity = bytes;
    return pool->allocator.allocate(pool->allocator.context, frame, error);
}

static struct frame *acquire(struct pool *pool, struct frame_shape shape, size_t bytes, size_t room,
                             struct error *error)
{
    for (struct frame *frame = pool->frames; frame < pool->frames + POOL_CAPACITY; frame++) {
        if (atomic_load(&frame->references) > 0)
            continue;
        if (!reserve(pool, frame, room, error))
            return NULL;
        frame_inherit(frame, &(struct frame){0});
        frame->shape = shape;
        frame->bytes = bytes;
        return frame_retain(frame);
    }
    error_set(error, EXIT_FAILED, "all %d frames are in use; use fewer outputs", POOL_CAPACITY);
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

void pool_clear(struct pool *pool)
{
    for (int i = 0; i < POOL_CAPACITY; i++)
        empty(pool, &pool->frames[i]);
}
