/* Opens each kind of sink. table.c chooses among them. */
#pragma once

#include "sink/sink.h"

struct sink *picture_sink_open(const struct sink_params *params, struct error *error);
struct sink *folder_sink_open(const struct sink_params *params, struct error *error);
struct sink *video_sink_open(const struct sink_params *params, struct error *error);
struct sink *y4m_file_open(const struct sink_params *params, struct error *error);
struct sink *tensor_open(const struct sink_params *params, struct error *error);
struct sink *pipe_sink_open(const struct sink_params *params, struct error *error);
bool virtual_is_meant(const char *name);
struct sink *virtual_open(const struct sink_params *params, struct error *error);
