/* Where frames come from. A source is opened on the main thread and read on the capture thread. */
#pragma once

#include "base/log.h"
#include "base/origin.h"
#include "base/pool.h"

enum { SOURCE_DEFAULT_RATE = 30, SOURCE_NAME = 256 };

/* A rate that nobody has stated is 0. */
static inline double source_rate_or_default(double rate)
{
    return rate > 0 ? rate : SOURCE_DEFAULT_RATE;
}

#define SOURCE_STANDARD_INPUT "/dev/stdin"

/* A member is zero where the user has left it open. */
struct source_params {
    const char *name;    /* the text of --input; NULL for the default */
    char usual_node[24]; /* the path of the default camera; empty for the first */
    struct frame_shape shape;
    double rate;
    bool lenient;                /* a camera that lacks this shape or rate takes its usual mode */
    bool may_use_demo;           /* where there is no name and no camera */
    bool wait;                   /* for a camera that is absent or busy, instead of failing */
    bool on_demand;              /* a camera is left alone until the first read */
    const char *const *controls; /* the texts of --control, and NULL */
    const char *ca_file;         /* a certificate to trust, for a URL */
    bool insecure;               /* any certificate is trusted */
    bool keeps_hdr;              /* every output is a video file, so nothing is tone-mapped */
    const struct log *log;
};

enum source_result {
    SOURCE_FRAME,
    SOURCE_END,
    SOURCE_FAILED,
    SOURCE_AWAY,    /* no frames for now: the error says why, and the read is tried again soon */
    SOURCE_DAMAGED, /* one frame is lost: the error says how, as in "it is incomplete" */
};

/* A camera that only PipeWire reaches. Both texts are empty before one is chosen. */
struct source_choice {
    char name[SOURCE_NAME];
    char input[SOURCE_NAME]; /* the text of --input that means it */
};

/* Each kind of source has this as its first member. */
struct source {
    /* Takes a frame from `pool`, and sets its pixels, `captured` and `decode_ms`. */
    enum source_result (*read)(struct source *source, struct pool *pool, struct frame **frame,
                               struct error *error);
    void (*close)(struct source *source);
    /* Optional. Fails if some of what has been read was damaged. */
    bool (*verify)(struct source *source, struct error *error);
    /* Optional. Goes back to the first frame, so that a live run can loop. */
    bool (*rewind)(struct source *source, struct error *error);
    /* Optional. Lets go of the device until the next read. */
    void (*suspend)(struct source *source);
    /* Optional. Has the next read use the next camera; false if there is none. Main thread. */
    bool (*request_next)(struct source *source);
    /* Optional. Has the next read use the camera that this text of --input means. Main thread. */
    bool (*request_camera)(struct source *source, const char *name, struct error *error);
    /* Optional. Has the next read use the mode of this format, size and rate, or the usual one if
     * the camera has none such. Zeros are left to it. Main thread. */
    void (*request_mode)(struct source *source, struct frame_shape shape, double rate);
    /* Optional. Sets controls now, from NAME=VALUE texts that end with NULL, and sets them again
     * whenever that camera returns. None is set unless all are valid. With NULL for the list,
     * all controls get their defaults and are forgotten. Main thread. */
    bool (*set_controls)(struct source *source, const char *const *settings, struct error *error);
    /* Optional. What --control and set_controls() have set on the camera that is chosen now, as
     * such texts. They last until the next set_controls(). Main thread. */
    const char *const *(*controls)(struct source *source);
    /* Optional. The number of the camera's node; -1 before one is chosen. Any thread. */
    int (*node_number)(const struct source *source);
    /* Optional, for a camera without a node. The one last chosen, read or not. Any thread. */
    struct source_choice (*choice)(struct source *source);

    const char *notice; /* for the user to see at the start, or NULL */
    char node[32];      /* the video node that it reads, if any */

    /* A read may change these three, so once frames flow they are the capture thread's. */
    char name[SOURCE_NAME];
    struct frame_shape shape; /* with no width if only the first frame will tell */
    double rate;              /* frames a second */
    bool is_camera;
    bool real_time; /* it does not wait for its reader, so a run is always live */
    bool stored;    /* its frames are there at once, so a live run must pace them */
    bool endless;
    struct origin origin;
    bool live; /* set before the first read */
};

/* Clears the caller's pointer, which may be NULL already. */
void source_close(struct source **source);

/* The message for a source that should be sending frames and is not. */
void source_explain_stall(const char *name, struct error *error);

/* Says that the source has more than 8 bits a sample. */
void source_say_depth(const struct log *log, const char *name);
