/* An encoder with its stream in an output. Functions return libav's codes. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

/* Starts as zeros. */
struct encoder {
    AVFormatContext *output;
    AVStream *stream;
    AVCodecContext *context;
    AVPacket *packet;
    AVFrame *frame;
    /* Video packets come without a duration, and the last frame is not shown without one. */
    int64_t duration, last_stamp, last_duration;
};

/* Gives it an empty `frame`, and a `context`, which the caller fills before encoder_open(). */
int encoder_create(struct encoder *encoder, AVFormatContext *output, const char *name);
int encoder_open(struct encoder *encoder, const char *options);
/* Call it only once the encoder is open, since a stream cannot be removed again. */
int encoder_add_stream(struct encoder *encoder);
/* Encodes a frame and writes what is ready. NULL writes all that is left. */
int encoder_write(struct encoder *encoder, const AVFrame *frame);
/* Accepts a zeroed or half-open one. */
void encoder_close(struct encoder *encoder);
