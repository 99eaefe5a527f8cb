/* The packets of a file or stream, and their times. Functions return libav's codes. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Starts as zeros, and stays where it is while it is open. */
struct input {
    AVFormatContext *format;
    bool remote, y4m;
    bool real_time;      /* a remote one that has no end */
    double deadline;     /* for the network */
    atomic_bool damaged; /* a demuxer or a decoder has met damage, and gone on */
};

/* `location` is as in video_reader_params. Reads only the header. */
int input_open(struct input *input, const char *location);
/* Whether its format can be cut and joined at any place. */
bool input_is_broadcast(const struct input *input);
/* Reads ahead to learn what the header leaves open. */
int input_probe(struct input *input);
int input_read(struct input *input, AVPacket *packet);
/* Accepts a zeroed or half-open one. */
void input_close(struct input *input);

/* A decoder for one of its streams, for avcodec_free_context() also after a failure. */
int input_open_decoder(struct input *input, const AVStream *stream, AVCodecContext **decoder);

/* For av_log_set_callback(). Some damage is reported in no other way. */
void input_hear(void *speaker, int level, const char *format, va_list arguments);

/* One stream's times, in seconds from the start of the input. Starts as zeros. */
struct timeline {
    double shift, last, next;
    bool started;
};

/* Fills in a missing stamp, and closes the jumps that lie between recordings joined end to end. */
double timeline_place(struct timeline *timeline, const struct input *input, const AVStream *stream,
                      int64_t stamp, double duration);
