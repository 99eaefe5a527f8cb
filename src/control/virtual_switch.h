/* An output that holds a virtual camera, which can be closed and opened while frames flow. Main
 * thread, but for the functions of the sink. */
#pragma once

#include "sink/sink.h"

/* The sink is off at first, and takes plain BGRA while it is. */
struct sink *virtual_switch_create(struct error *error);

/* Opens the camera that `params` name, and gives the sink its shape. Frames in another shape, which
 * may still be on their way, are replaced by the placeholder. */
bool virtual_switch_on(struct sink *sink, const struct sink_params *params, struct error *error);
bool virtual_switch_off(struct sink *sink, struct error *error);

/* The open camera, or NULL. Accepts any sink. */
struct sink *virtual_switch_camera(const struct sink *sink);
