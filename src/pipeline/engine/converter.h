/* The kernels before and after a chain: raw formats to BGRA and back, and fitting to a size.
 * Each is built when it is first used. One thread. */
#pragma once

#include "base/frame.h"
#include "compute/surface.h"

/* Starts as zeros. */
struct converter {
    cl_kernel unpack[PIXEL_FORMATS], pack[PIXEL_FORMATS], fit;
};

void converter_close(struct converter *converter);

/* These only enqueue. `raw` is a buffer with a frame of `shape`, which has the surface's size and
 * any format but BGRA. */
bool converter_unpack(struct converter *converter, struct queue *queue, cl_mem raw,
                      struct frame_shape shape, const struct surface *to, struct error *error);
bool converter_pack(struct converter *converter, struct queue *queue, const struct surface *from,
                    cl_mem raw, struct frame_shape shape, struct error *error);

/* As large as fits, with black beside it. The picture's aspect is that of `shown_width` pixels of
 * `to` by its own height. */
bool converter_fit(struct converter *converter, struct queue *queue, const struct surface *from,
                   int shown_width, const struct surface *to, struct error *error);
