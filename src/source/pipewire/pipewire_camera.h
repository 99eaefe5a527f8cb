/* A camera that is read through PipeWire. */
#pragma once

#include "source/source.h"

struct source *pipewire_camera_open(const struct source_params *params, struct error *error);
