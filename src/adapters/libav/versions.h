/* Everything that is spelled differently in FFmpeg 5.1 to 9. No other file tests a version. */
#pragma once

#include "base/origin.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

/* Gives how long a decoded frame is shown, in its stream's time base, or 0 if unknown. */
int64_t versions_frame_duration(const AVFrame *frame);

/* Gives what the container says of a whole stream, such as its rotation, or NULL. */
const uint8_t *versions_side_data(const AVStream *stream, enum AVPacketSideDataType type,
                                  size_t *bytes);

/* Attaches a copy of `data` to an output's stream as side data. */
int versions_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data,
                           size_t bytes);

enum field_order versions_fields(const AVFrame *frame);
void versions_set_fields(AVFrame *frame, enum field_order fields);

/* Whether libav compares a certificate with the server's name or address, when told to verify. */
bool versions_check_host_names(void);

/* The sample rates that an encoder takes, ending with 0; NULL if it takes any. */
const int *versions_sample_rates(const AVCodec *encoder);
/* The sample formats that an encoder takes, with the one that it prefers first. */
const enum AVSampleFormat *versions_sample_formats(const AVCodec *encoder);
