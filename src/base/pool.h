/* Frames for reuse. Memory is allocated only when all frames are in use or the picture grows. */
#pragma once

#include "base/frame.h"

struct frame_allocator {
    /* Sets the frame's `data` and `storage` to hold `capacity` bytes. */
    bool (*allocate)(void *context, struct frame *frame, struct error *error);
    void (*free)(void *context, struct frame *frame);
    void *context;
};

/* A producer and each consumer hold three frames at most, so this is never reached. */
enum { POOL_CAPACITY = 48 };

/* Starts as zeros but for the allocator. One thread acquires; any thread releases. */
struct pool {
    struct frame_allocator allocator;
    struct frame frames[POOL_CAPACITY];
};

/* A frame of that shape with one reference and undefined pixels. */
struct frame *pool_acquire(struct pool *pool, struct frame_shape shape, struct error *error);

/* The same for a compressed frame. Such frames vary in length, so it gets room to spare. */
struct frame *pool_acquire_bytes(struct pool *pool, struct frame_shape shape, size_t bytes,
                                 struct error *error);

/* Frees the memory of all frames. None may be in use. */
void pool_clear(struct pool *pool);
