/* GStreamer's samples as our frames. */
#pragma once

#include "base/pool.h"

#include <gst/gst.h>

/* Gives caps for the formats that need no conversion on the host. The caller releases them. */
GstCaps *samples_wanted_caps(void);

/* `rate` is 0 if unknown. */
bool samples_describe(GstSample *sample, struct frame_shape *shape, double *rate,
                      struct error *error);
struct frame *samples_import(GstSample *sample, struct pool *pool, struct error *error);
