/* Encodes frames into a video file. libav.h describes these functions. */
#pragma once

#include "adapters/libav/libav.h"

bool writer_holds_alpha(const char *name);
struct video_writer *writer_open(const struct video_writer_params *params,
                                 const struct frame *first, struct error *error);
bool writer_write(struct video_writer *writer, const struct frame *frame, struct error *error);
bool writer_repeat(struct video_writer *writer, double time, double duration, struct error *error);
bool writer_write_sound(struct video_writer *writer, const float *samples, int count,
                        struct error *error);
bool writer_finish(struct video_writer *writer, struct error *error);
void writer_close(struct video_writer *writer);
