/* The frames' way from the filter thread to the window. The newest ones win. */
#pragma once

#include "base/slot.h"
#include "compute/pinned.h"
#include "window/window.h"

/* One moment of the source. The left side's frame may be NULL, and then nothing is labelled. */
struct preview_pair {
    struct frame *frames[SIDES];
    char labels[SIDES][TEXT_BOX_BYTES];
    double filter_ms[SIDES];
};

struct preview {
    struct slot slot; /* of pairs */

    /* In the window's own memory, so that what a GPU downloads is drawn without a copy. */
    struct pool screen;
    /* The device and the size for which OpenGL or OpenCL last refused such memory. */
    const struct compute *refused_on;
    size_t refused_bytes;
};

/* With no window yet, `screen` has no frames. */
void preview_init(struct preview *preview);
/* All frames must have been released, and the window be open still. */
void preview_destroy(struct preview *preview);

/* Takes references of its own. */
void preview_put(struct preview *preview, const struct preview_pair *pair);
/* NULL if there is none. The caller releases it. */
struct preview_pair *preview_take(struct preview *preview);
void preview_release(void *pair);

/* Adds a frame to `screen` if the filter thread found none there. A refusal is final for
 * that device and size. Main thread. */
void preview_restock(struct preview *preview, struct window *window, const struct compute *compute);
