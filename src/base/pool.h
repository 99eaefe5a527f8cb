/* Frames for reuse. Memory is allocated only when all frames are in use or the picture grows. */
#pragma once

#include "base/frame.h"

struct frame_allocator {
    /* Sets the frame's `data` and `storage` to hold `capacity` bytes. */
    bool (*allocate)(void *context, struct frame *frame, struct error *error);
    void (*free)(void *context, struct frame *frame);
    void *context;
    /* This is what the frames are allocated for, such as a device. Any thread may change it; idle
     * frames that were allocated for another owner are then replaced as they are needed. */
    const void *_Atomic owner;
};

/* A producer and each consumer hold three frames at most, and folders share eight more, so this is
 * never reached. */
enum { POOL_CAPACITY = 48 };

/* Starts as zeros but for the allocator. One thread allocates; any thread releases. */
struct pool {
    struct frame_allocator allocator;
    struct frame frames[POOL_CAPACITY];
    atomic_size_t lacking; /* the bytes that pool_reuse() last found no frame for */
};

/* Gives a frame of that shape, with one reference and undefined pixels. */
struct frame *pool_acquire(struct pool *pool, struct frame_shape shape, struct error *error);

/* Gives a frame for compressed data. Such frames vary in length, so it gets room to spare. */
struct frame *pool_acquire_bytes(struct pool *pool, struct frame_shape shape, size_t bytes,
                                 struct error *error);

/* Gives such a frame with a copy of `data`. */
struct frame *pool_copy_bytes(struct pool *pool, struct frame_shape shape, const void *data,
                              size_t bytes, struct error *error);
/* Gives a new frame with the pixels and the times of `frame`, which is not compressed. */
struct frame *pool_copy(struct pool *pool, const struct frame *frame, struct error *error);

/* These two are for memory that only one thread can allocate, and another fills. The first gives a
 * frame only if one is idle and fits. If none was, the second allocates one for the next time. */
struct frame *pool_reuse(struct pool *pool, struct frame_shape shape);
bool pool_restock(struct pool *pool, struct error *error);

/* Frees the memory of the frames that are idle. */
void pool_trim(struct pool *pool);

/* Frees the memory of all frames. None may be in use. */
void pool_clear(struct pool *pool);
