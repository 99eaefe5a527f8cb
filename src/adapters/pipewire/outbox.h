/* The buffers that our camera shares with its readers, and sending a frame in one of them. Call
 * these functions with the session's lock held. */
#pragma once

#include "base/pixel_format.h"

#include <pipewire/pipewire.h>

enum { OUTBOX_MOST_BUFFERS = 16 };

/* Starts as zeros but for the shape. */
struct outbox {
    struct frame_shape shape;
    struct pw_stream *stream;
    struct spa_hook listener;
    struct pw_buffer *buffers[OUTBOX_MOST_BUFFERS]; /* with NULL in the gaps */
    uint64_t sequence;
    int64_t stamp; /* of the last frame, in nanoseconds */
};

/* Serves an output stream that is about to connect, until that is destroyed. */
void outbox_attach(struct outbox *outbox, struct pw_stream *stream);

/* The stream must be streaming. A frame that cannot go at once is left out. */
void outbox_send(struct outbox *outbox, const uint8_t *data, double captured);
