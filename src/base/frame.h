/* A picture in host memory, shared between threads by counting references. */
#pragma once

#include "base/pixel_format.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { FRAME_MAX_SIDE = 16384 };

/* This size is used where one is needed and nothing gives one. */
enum { FRAME_USUAL_WIDTH = 1280, FRAME_USUAL_HEIGHT = 720 };

/* Whoever took the frame from its pool may write to it, until it is handed on. */
struct frame {
    struct frame_shape shape;
    uint8_t *data;
    size_t bytes; /* of `data`, which for MJPEG the shape does not tell */

    long sequence;    /* the source's count of frames; a gap is a skipped frame */
    double captured;  /* on the monotonic clock */
    double decode_ms; /* what it took to put the pixels into `data` */
    /* Seconds, in a conversion from the source's start and in a live run as `captured`. A source
     * may leave `duration` at 0, and sets `time` only if its origin has a tick. */
    double time, duration;
    const char *file; /* the picture that it came from, or NULL; the source owns it */
    long segment;     /* counts up where the source starts to show something else */
    bool gray;        /* it was stored with one channel */

    /* Only the pool uses the remaining members. */
    size_t capacity;
    void *storage;     /* the allocator's handle */
    const void *owner; /* what it was allocated for */
    atomic_int references;
};

bool frame_size_check(int width, int height, struct error *error);

/* Gives a frame that is made from another that one's number, times and file. */
void frame_inherit(struct frame *frame, const struct frame *origin);

struct frame *frame_retain(struct frame *frame);
/* Clears the caller's pointer, which may be NULL already. */
void frame_release(struct frame **frame);
