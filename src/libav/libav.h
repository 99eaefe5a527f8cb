/* Video files and streams, as the table of the module "libav". Each reader and writer is for one
 * thread at a time. */
#pragma once

#include "base/log.h"
#include "base/module.h"
#include "base/origin.h"
#include "base/pool.h"

#define VIDEO_OUTPUT_EXTENSIONS ".mp4 .m4v .mov .mkv .webm .avi"

struct video_reader;

struct video_reader_params {
    const char *location;    /* a URL, where a file's starts with "file:"; NULL for Y4M on input */
    const char *name;        /* for messages */
    struct frame_shape tags; /* a matrix and a range that override the video's */
};

struct video_facts {
    struct frame_shape shape; /* of the first frame */
    double rate;              /* 0 if unknown */
    bool deep;                /* over 8 bits a sample */
    bool real_time;           /* a stream that has no end */
    bool has_tracks;          /* sound or subtitles */
    struct origin origin;     /* without what depends on where it lies */
};

struct video_writer;

struct video_writer_params {
    const char *path;
    const char *name; /* for messages. Its extension chooses the format */
    double rate;
    const struct origin *origin;
    /* Encodes in real time, and keeps the file playable as it grows. Takes no other tracks. */
    bool recording;
    const struct log *log;
};

struct h264_decoder;

struct libav_module {
    /* Reads as far as the first frame. */
    struct video_reader *(*reader_open)(const struct video_reader_params *params,
                                        struct video_facts *facts, struct error *error);
    /* Gives the next frame that can be read, upright and with its times; NULL at the end. */
    bool (*reader_read)(struct video_reader *reader, struct pool *pool, struct frame **frame,
                        struct error *error);
    /* Fails if there has been damage so far. */
    bool (*reader_verify)(const struct video_reader *reader, struct error *error);
    void (*reader_close)(struct video_reader *reader);

    /* The video gets the size and matrix of `first`. */
    struct video_writer *(*writer_open)(const struct video_writer_params *params,
                                        const struct frame *first, struct error *error);
    /* Takes I420 or BGRA. Other sizes than the first are fitted to it. */
    bool (*writer_write)(struct video_writer *writer, const struct frame *frame,
                         struct error *error);
    /* Ends the file. With `whole`, other tracks run to their end, and not just the picture's. */
    bool (*writer_finish)(struct video_writer *writer, bool whole, struct error *error);
    void (*writer_close)(struct video_writer *writer);

    /* For a camera, which sends one picture in each packet. */
    struct h264_decoder *(*h264_open)(struct error *error);
    /* Leaves the frame NULL where the packet gives no whole picture. */
    bool (*h264_decode)(struct h264_decoder *decoder, const uint8_t *data, size_t bytes,
                        struct pool *pool, struct frame **frame, struct error *error);
    /* Says that a packet is lost. The pictures that build on it are left out. */
    void (*h264_skip)(struct h264_decoder *decoder);
    void (*h264_close)(struct h264_decoder *decoder);
};

extern MODULE_TABLE const struct libav_module camfilter_libav;
