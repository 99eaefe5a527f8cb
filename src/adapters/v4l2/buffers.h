/* The driver's buffers, in which a camera's frames arrive. One thread at a time. */
#pragma once

#include "adapters/v4l2/mode.h"

enum { BUFFERS_CAPACITY = 8 };

struct buffers {
    int descriptor;
    uint32_t type; /* the driver's */
    int count, plane_count;
    struct buffer_plane {
        uint8_t *data;
        size_t bytes;
    } mapped[BUFFERS_CAPACITY][FRAME_MAX_PLANES];
    bool started;
};

/* This is what the driver says about a frame. */
struct driver_buffer {
    uint32_t index, sequence;
    double time;
    bool damaged;
    /* These are the bytes that are filled. Most formats have all their planes in the first. */
    struct buffer_plane planes[FRAME_MAX_PLANES];
};

/* Maps buffers for the mode that has been set through `descriptor`, of which it keeps a copy. This
 * and buffers_start() set errno on failure. */
bool buffers_open(struct buffers *buffers, int descriptor);
/* Turns the camera on, unless it is on. */
bool buffers_start(struct buffers *buffers);
void buffers_close(struct buffers *buffers);

/* Waits for a frame. Returns false at the deadline, after a signal, and once the camera is gone. */
bool buffers_take(struct buffers *buffers, double deadline, struct driver_buffer *buffer);
/* False if the frame has been overwritten since it was taken, as a loopback node allows. */
bool buffers_give_back(struct buffers *buffers, const struct driver_buffer *buffer);

/* Waits like buffers_take() on a descriptor whose frames other code takes, and tells about the next
 * one without its data. Once a frame has been taken, the driver forgets that it is damaged. Where
 * the driver does not tell, the frame passes for whole. */
bool buffers_peek(int descriptor, double deadline, struct driver_buffer *buffer);
