/* Opens each kind of source. table.c chooses among them. */
#pragma once

#include "source/source.h"

#define GSTREAMER_PREFIX "gst:"

struct source *camera_open(const struct source_params *params, struct error *error);
struct source *pipewire_camera_open(const struct source_params *params, struct error *error);
struct source *awaited_camera_open(const struct source_params *params, struct error *error);
struct source *gstreamer_source_open(const struct source_params *params, struct error *error);
struct source *pictures_open(const struct source_params *params, struct error *error);
struct source *video_source_open(const struct source_params *params, struct error *error);
struct source *raw_pipe_open(const struct source_params *params, struct error *error);
struct source *mjpeg_pipe_open(const struct source_params *params, struct error *error);
struct source *demo_open(const struct source_params *params, struct error *error);
/* Gives NULL, and consumes nothing, unless the input is 8-bit Y4M in a usual sampling. */
struct source *y4m_source_try(const struct source_params *params);
