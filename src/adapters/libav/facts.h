/* What a video's header and first frame tell about it. */
#pragma once

#include "adapters/libav/input.h"
#include "base/orientation.h"

/* Tells whether the video's frames can be transparent. */
bool facts_declare_alpha(const struct input *input, const AVStream *stream, const AVFrame *first);
struct orientation facts_orientation(const AVStream *stream, const AVFrame *first);
/* Gives all facts but the shape and the colours, which depend on how the frames are converted. */
struct video_facts facts_of(const struct input *input, AVStream *stream, const AVFrame *first);
/* Tells whether any pixel of the frame is less than opaque. */
bool facts_show_alpha(const AVFrame *decoded);
