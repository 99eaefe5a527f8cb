/* Video files and streams, as the table of the module "libav". Each reader and writer is for one
 * thread at a time. */
#pragma once

#include "adapters/pulse/microphones.h"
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
    const char *ca_file;     /* the certificates to trust, or NULL for the system's */
    bool insecure;           /* Any certificate is trusted. */
    bool keeps_hdr;          /* HDR and wide-gamut frames come as they are, and not tone-mapped. */
};

struct video_facts {
    struct frame_shape shape; /* of the first frame */
    double rate;              /* 0 if unknown */
    bool deep;                /* It has over 8 bits a sample. */
    bool remote;
    bool real_time; /* It is a stream that has no end. */
    bool still;     /* It is one picture from a server. */
    bool has_sound;
    bool has_extras;      /* It has other tracks, chapters or a title for an output to keep. */
    struct origin origin; /* without the members that depend on where the video lies */
};

/* This is what an output needs to open the video a second time. Only conversions do that, so a live
 * stream is never read twice. */
struct video_file {
    struct video_reader_params params;
    struct video_facts facts;
};

struct video_writer;

struct video_writer_params {
    const char *path;
    const char *name; /* for messages. Its extension chooses the format */
    double rate;
    const struct origin *origin;
    /* A recording is encoded in real time, stays playable as it grows, and has none of its
     * source's other tracks. */
    bool recording;
    bool with_microphone; /* The recording has a track for writer_write_sound(). */
    bool limited;         /* The frames may stop early, and then the other tracks stop with them. */
    const struct log *log;
};

struct h264_decoder;
struct cover;
struct stretcher;

struct libav_module {
    /* Reads as far as the first frame. */
    struct video_reader *(*reader_open)(const struct video_reader_params *params,
                                        struct video_facts *facts, struct error *error);
    /* Gives the next frame that can be read, upright and with its times; NULL at the end. */
    bool (*reader_read)(struct video_reader *reader, struct pool *pool, struct frame **frame,
                        struct error *error);
    /* Has the next read give the same frame again. */
    void (*reader_repeat)(struct video_reader *reader);
    /* Fails if there has been damage so far. */
    bool (*reader_verify)(const struct video_reader *reader, struct error *error);
    void (*reader_close)(struct video_reader *reader);

    /* Chooses a rate for an output without time stamps: the video's own, or else the lowest usual
     * one, at which every frame can be shown close to its time. Gives 0 if that is unknown. */
    double (*prescan_even_rate)(const struct video_file *file);
    /* Fails if a file is cut short, or has other damage that shows without decoding. */
    bool (*prescan_verify)(const struct video_reader_params *params, struct error *error);

    /* Scales a frame to cover the left `width` pixels of a BGRA one, whose pixels have this aspect,
     * and cuts off what sticks out. `*cover` starts as NULL and is kept from frame to frame. Both
     * frames need some bytes to spare after them. */
    bool (*cover_scale)(struct cover **cover, const struct frame *from, struct frame *to, int width,
                        struct error *error);
    void (*cover_close)(struct cover *cover);

    /* Tells whether an output of this name keeps transparency. */
    bool (*writer_holds_alpha)(const char *name);
    /* The video gets the size and matrix of `first`. */
    struct video_writer *(*writer_open)(const struct video_writer_params *params,
                                        const struct frame *first, struct error *error);
    /* Takes I420 or BGRA. Other sizes than the first are fitted to it. */
    bool (*writer_write)(struct video_writer *writer, const struct frame *frame,
                         struct error *error);
    /* Shows a recording's last frame again, from `time` on the frames' clock. */
    bool (*writer_repeat)(struct video_writer *writer, double time, double duration,
                          struct error *error);
    /* Takes the next samples, at SOUND_RATE. The first of all belongs to the first frame. */
    bool (*writer_write_sound)(struct video_writer *writer, const float *samples, int count,
                               struct error *error);
    bool (*writer_finish)(struct video_writer *writer, struct error *error);
    void (*writer_close)(struct video_writer *writer);

    /* A stretcher resamples a microphone's sound, by a share that may change without a click. */
    struct stretcher *(*stretcher_open)(struct error *error);
    /* A `stretch` of 0.001 gives one sample more in a thousand. Returns how many it gave. */
    int (*stretcher_run)(struct stretcher *stretcher, double stretch, const float *from, int count,
                         float *to, int room);
    void (*stretcher_close)(struct stretcher *stretcher);

    /* Opens a decoder for a camera that sends one H.264 picture in each packet. */
    struct h264_decoder *(*h264_open)(struct error *error);
    /* Leaves the frame NULL where the packet gives no whole picture. */
    bool (*h264_decode)(struct h264_decoder *decoder, const uint8_t *data, size_t bytes,
                        struct pool *pool, struct frame **frame, struct error *error);
    /* Says that a packet is lost. The pictures that build on it are left out. */
    void (*h264_skip)(struct h264_decoder *decoder);
    void (*h264_close)(struct h264_decoder *decoder);
};

extern MODULE_TABLE const struct libav_module camfilter_libav;
