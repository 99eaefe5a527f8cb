/* Host frames that the device can reach at full speed. A frame's `storage` is its cl_mem. */
#pragma once

#include "base/pool.h"
#include "compute/queue.h"

/* `compute` must outlive the pool. */
struct frame_allocator pinned_allocator(struct compute *compute);

/* A pinned frame is mapped, except between these two commands, when kernels may use it. They
 * copy nothing, and are for devices with `shares_frames`. */
bool pinned_lend(const struct frame *frame, struct queue *queue, struct error *error);
bool pinned_reclaim(const struct frame *frame, struct queue *queue, struct error *error);

/* For the other devices: these enqueue a copy of the frame's bytes to or from a buffer. */
bool pinned_upload(const struct frame *frame, struct queue *queue, cl_mem to, struct error *error);
bool pinned_download(struct frame *frame, struct queue *queue, cl_mem from, struct error *error);
