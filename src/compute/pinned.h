/* Host frames that the device can reach at full speed. A frame's `storage` is its cl_mem, or NULL
 * where a GPU refused one, and its `owner` is the struct compute. */
#pragma once

#include "base/pool.h"
#include "compute/queue.h"

/* `compute` must outlive the pool. */
struct frame_allocator pinned_allocator(const struct compute *compute);

/* Other allocators use this. It makes `pages` the frame's pinned memory, or with NULL some of the
 * driver's. The caller frees the pages once they are disowned. */
bool pinned_adopt(struct frame *frame, void *pages, struct error *error);
void pinned_disown(const struct frame *frame);

/* A pinned frame is mapped, except between these two commands, when kernels may use it. They
 * copy nothing, and are for where compute_works_in_place(). */
bool pinned_lend(const struct frame *frame, struct queue *queue, struct error *error);
bool pinned_reclaim(const struct frame *frame, struct queue *queue, struct error *error);

/* Where kernels do not work in place, these enqueue a copy of the frame's bytes to or from a
 * buffer. */
bool pinned_upload(const struct frame *frame, struct queue *queue, cl_mem to, struct error *error);
bool pinned_download(struct frame *frame, struct queue *queue, cl_mem from, struct error *error);
