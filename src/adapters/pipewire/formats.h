/* PipeWire's descriptions of video formats, as our modes and back. */
#pragma once

#include "adapters/v4l2/mode.h"

#include <spa/param/video/format-utils.h>

/* Gives PipeWire's number for the format, which a mode keeps in `fourcc`. */
uint32_t formats_code_of(enum pixel_format format);

/* Adds the modes of one of a camera's offers that we can read. Returns false if memory runs out. */
bool formats_add_modes(struct mode_list *list, const struct spa_pod *offer,
                       const struct mode *wish);

/* Reads the format that a stream has agreed on. Returns false if we cannot read such frames. */
bool formats_read(const struct spa_pod *format, struct mode *mode);

/* Builds an offer of this mode alone. A rate of 0 and untagged colours are left open. */
const struct spa_pod *formats_offer(struct spa_pod_builder *builder, const struct mode *mode);

/* An offer of any size and rate, in MJPEG or in any uncompressed format that we can read. */
const struct spa_pod *formats_offer_any(struct spa_pod_builder *builder, bool compressed);

/* Asks that each buffer carry metadata of this type. */
const struct spa_pod *formats_ask_meta(struct spa_pod_builder *builder, uint32_t type,
                                       size_t bytes);
