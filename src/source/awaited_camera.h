/* For --wait with no -i and no camera yet: whichever comes first, a V4L2 camera or one that only
 * PipeWire reaches. From then on it is that source. */
#pragma once

#include "source/source.h"

struct source *awaited_camera_open(const struct source_params *params, struct error *error);
