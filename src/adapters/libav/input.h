/* The packets of a file or stream. Functions return libav's codes, or those of network.h. */
#pragma once

#include "adapters/libav/network.h"
#include "adapters/libav/timeline.h"
#include "base/jpeg_splitter.h"

#include <libavcodec/avcodec.h>
#include <stdatomic.h>

/* Starts as zeros, and stays where it is while it is open. */
struct input {
    AVFormatContext *format;
    bool remote, y4m;
    bool started;        /* Its header has been read. */
    bool real_time;      /* It is remote, and has no end. */
    bool still;          /* It is remote, and one picture. */
    atomic_bool damaged; /* A demuxer or a decoder has met damage, and gone on. */
    struct network network;
    struct jpeg_splitter splitter; /* for a multipart stream */
    struct splices splices;        /* for a broadcast */
};

/* Reads only the header. `params` must outlast the input. */
int input_open(struct input *input, const struct video_reader_params *params);
/* Tells whether the format can be cut and joined at any byte, as MPEG-TS can. */
bool input_is_broadcast(const struct input *input);
/* Reads ahead to learn what the header leaves open. */
int input_probe(struct input *input);
/* Gives the video stream, or NULL if there is none. */
AVStream *input_find_video(const struct input *input);
bool input_is_font(const AVStream *stream);
/* Tells whether this is a sound stream of which probing has seen no packet. */
bool input_is_unread_sound(const AVStream *stream);
/* Says that the packets of this stream will not be used, so that they need not be read. */
void input_ignore(const struct input *input, AVStream *stream);
int input_read(struct input *input, AVPacket *packet);
/* Accepts a zeroed or half-open one. */
void input_close(struct input *input);

/* Opens a stream's decoder. Free it with avcodec_free_context(), even after a failure. */
int input_open_decoder(struct input *input, const AVStream *stream, AVCodecContext **decoder);

struct codec_name {
    char text[AV_FOURCC_MAX_STRING_SIZE];
};

/* libav's name for the stream's codec, or else the file's four letters for it. */
struct codec_name input_codec_name(const AVStream *stream);

/* This is the callback for av_log_set_callback(). libav reports some damage only in its log. */
void input_on_log(void *sender, int level, const char *format, va_list arguments);
