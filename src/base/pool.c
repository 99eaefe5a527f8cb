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

struct frame *pool_acquire(struct pool *pool, struct frame_shape shape, struct error *error)
{
    if (!frame_size_check(shape.width, shape.height, error))
        return NULL;
    for (struct frame *frame = pool->frames; frame < pool->frames + POOL_CAPACITY; frame++) {
        if (atomic_load(&frame->references) > 0)
            continue;
        if (!reserve(pool, frame, frame_shape_bytes(shape), error))
            return NULL;
        frame->shape = shape;
        return frame_retain(frame);
    }
    error_set(error, EXIT_FAILED, "all %d frames are in use; use fewer outputs", POOL_CAPACITY);
    return NULL;
}

void pool_clear(struct pool *pool)
{
    for (int i = 0; i < POOL_CAPACITY; i++)
        empty(pool, &pool->frames[i]);
}
