/* A picture in host memory, shared between threads by counting references. */
#pragma once

#include "base/pixel_format.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { FRAME_MAX_SIDE = 16384 };

/* Whoever took the frame from its pool may write to it, until it is handed on. */
struct frame {
    struct frame_shape shape;
    uint8_t *data;

    long sequence;    /* the source's count of frames; a gap is a skipped frame */
    double captured;  /* on the monotonic clock */
    double decode_ms; /* from then until the pixels were in `data` */

    /* These belong to the pool. */
    size_t capacity;
    void *storage; /* the allocator's handle */
    atomic_int references;
};

bool frame_size_check(int width, int height, struct error *error);

/* Gives a frame that is made from another that one's number and times. */
void frame_inherit(struct frame *frame, const struct frame *origin);

struct frame *frame_retain(struct frame *frame);
/* Clears the caller's pointer, which may be NULL already. */
void frame_release(struct frame **frame);
