/* What the filter thread does with one frame: through the device, then to the preview, the album
 * and the outputs. */
#pragma once

#include "app/frames/stream.h"

/* Takes the newest chain, on the current device. Tells whether it is the one asked for. */
bool filtering_take_chain(struct stream *stream, bool wait);

/* Conversions are built at their first use, which must not hold up a camera's first frames. */
bool filtering_rehearse(struct stream *stream, struct error *error);

/* Releases the frame. */
bool filtering_do_frame(struct stream *stream, struct frame *frame, struct error *error);

/* What there is to do for the held frame while no other comes. Sets when to call it again at the
 * latest. */
bool filtering_tend(struct stream *stream, double *again, struct error *error);
