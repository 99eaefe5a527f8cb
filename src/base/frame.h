/* A picture in host memory, shared between threads by counting references. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { FRAME_MAX_SIDE = 16384 };

enum pixel_format { PIXEL_NONE, PIXEL_BGRA };

/* Rows follow each other without padding. */
struct frame_shape {
    enum pixel_format format;
    int width, height;
};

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

bool pixel_format_parse(const char *name, enum pixel_format *format, struct error *error);
const char *pixel_format_name(enum pixel_format format);

size_t frame_shape_bytes(struct frame_shape shape);
bool frame_size_check(int width, int height, struct error *error);

struct frame *frame_retain(struct frame *frame);
/* Clears the caller's pointer, which may be NULL already. */
void frame_release(struct frame **frame);
