/* Plain memory for a pool's frames. */
#pragma once

#include "base/pool.h"

#include <stdlib.h>

/* `context` is NULL, or a long that counts the calls. */
static inline bool heap_allocate(void *context, struct frame *frame, struct error *error)
{
    if (context)
        ++*(long *)context;
    frame->data = error_allocate(frame->capacity, error);
    return frame->data != NULL;
}

static inline void heap_free(void *context, struct frame *frame)
{
    (void)context;
    free(frame->data);
}
