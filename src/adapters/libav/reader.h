/* Decodes a video into frames. libav.h describes these functions. */
#pragma once

#include "adapters/libav/libav.h"

struct video_reader *reader_open(const struct video_reader_params *params,
                                 struct video_facts *facts, struct error *error);
bool reader_read(struct video_reader *reader, struct pool *pool, struct frame **frame,
                 struct error *error);
void reader_repeat(struct video_reader *reader);
bool reader_verify(const struct video_reader *reader, struct error *error);
void reader_close(struct video_reader *reader);
