/* One thread's line of commands to the device, with their timing and working memory. */
#pragma once

#include "compute/compute.h"

enum { QUEUE_EVENTS = 512 };

/* A span measures the device time that a series of commands takes. Starts as zeros. */
struct span {
    cl_event first, last;
};

struct queue {
    const struct compute *compute;
    cl_command_queue handle;
    struct span *span; /* where commands are timed from now on, or NULL */
    cl_event *newest;  /* where in a span the last command has put its event, or NULL */
    cl_event unchecked[QUEUE_EVENTS];
    int unchecked_count;
    cl_int failure; /* of a command whose event is gone */
    cl_mem scratch;
    size_t scratch_bytes;
};

struct launch {
    cl_kernel kernel;
    /* The kernel takes its memory objects first, and then its ints and floats. */
    cl_mem memory[8];
    int values[12];
    int value_count;
    int groups[2]; /* across and down; the kernel declares the size of one */
};

void launch_add(struct launch *launch, int value);
void launch_add_float(struct launch *launch, double value);

bool queue_open(struct queue *queue, const struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. */
void queue_close(struct queue *queue);

bool queue_launch(struct queue *queue, const struct launch *launch, struct error *error);
/* Has the device start on what is enqueued, which it may otherwise leave until the finish. */
bool queue_flush(struct queue *queue, struct error *error);
/* Also fails if a timed command was terminated, which clFinish() need not tell. */
bool queue_finish(struct queue *queue, struct error *error);

/* Gives a buffer of at least this size, for one filter's use between its own kernels. */
cl_mem queue_scratch(struct queue *queue, size_t bytes, struct error *error);

/* Gives the `event` argument for the next command. */
cl_event *queue_next_event(struct queue *queue);

/* Gives the milliseconds that the span's finished commands took. Leaves the span empty. */
double span_take_ms(struct span *span);
