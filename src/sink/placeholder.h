/* What a virtual camera shows when it has no picture: a camera, struck through, on dark gray. It
 * has no words, since calls mirror the user's own view. */
#pragma once

#include "base/frame.h"

/* Gives the bytes of a frame, for free(). It needs no device, so it works before any kernel is
 * built. */
uint8_t *placeholder_draw(struct frame_shape shape, struct error *error);
