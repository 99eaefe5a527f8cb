/* Decodes the H.264 that a camera sends. libav.h describes these functions. */
#pragma once

#include "adapters/libav/libav.h"

struct h264_decoder *h264_open(struct error *error);
bool h264_decode(struct h264_decoder *decoder, const uint8_t *data, size_t bytes, struct pool *pool,
                 struct frame **frame, struct error *error);
void h264_skip(struct h264_decoder *decoder);
void h264_close(struct h264_decoder *decoder);
