/* Copies a camera's buffer into a frame: upright, opaque, and without the padding of its rows. */
#pragma once

#include "adapters/pipewire/cameras.h"

#include <spa/buffer/buffer.h>

/* Returns PIPEWIRE_FRAME, PIPEWIRE_DAMAGED or PIPEWIRE_FAILED. */
enum pipewire_result unpack_buffer(const struct spa_buffer *buffer, const struct mode *mode,
                                   struct pool *pool, struct frame **frame, struct error *error);
