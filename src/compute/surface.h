/* A BGRA frame on the device: an image2d, or a buffer of rows without padding. */
#pragma once

#include "compute/queue.h"

struct surface {
    cl_mem memory;
    int width, height;
};

/* Gives a zeroed or used surface this size, allocating only if that is a change. */
bool surface_reserve(struct surface *surface, const struct compute *compute, int width, int height,
                     struct error *error);
void surface_release(struct surface *surface);

/* These only enqueue: `pixels` must stay until the queue has finished. */
bool surface_upload(const struct surface *surface, struct queue *queue, const void *pixels,
                    struct error *error);
bool surface_download(const struct surface *surface, struct queue *queue, void *pixels,
                      struct error *error);
