/* Chooses and opens the encoder of an output's picture. */
#pragma once

#include "adapters/libav/container.h"
#include "adapters/libav/encoder.h"
#include "adapters/libav/libav.h"

/* Takes the first of the container's encoders that this FFmpeg has and that opens for frames of
 * this shape. Adds its stream, and gives it a `frame` with room for the pixels. Returns a code of
 * libav's, which is AVERROR_ENCODER_NOT_FOUND if none opens. */
int video_encoder_open(struct encoder *encoder, AVFormatContext *output,
                       const struct container *container, const struct video_writer_params *params,
                       struct frame_shape shape);
