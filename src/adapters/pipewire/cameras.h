/* PipeWire's cameras, as the table of the module "pipewire": listing them, reading one and being
 * one. Each object is for one thread at a time, unless a function says otherwise. */
#pragma once

#include "adapters/v4l2/mode.h"
#include "base/log.h"
#include "base/module.h"
#include "base/pool.h"

#define PIPEWIRE_REMEDY "`systemctl --user start pipewire wireplumber`"

enum { PIPEWIRE_NAME = 128 };

/* This describes a source of video in PipeWire's graph. */
struct pipewire_camera {
    uint64_t serial;                 /* never reused while the daemon runs */
    char name[PIPEWIRE_NAME];        /* stays the same when the camera or the daemon returns */
    char description[PIPEWIRE_NAME]; /* what programs show */
    char device[24];                 /* the V4L2 node behind it, or empty */
    int priority;                    /* the session manager prefers the highest */
    bool is_camera;                  /* other sources may be shared screens */
    bool is_virtual;                 /* a camfilter's camera, or a loopback node */
    bool needs_libcamera;            /* a bare part of an image processor, which sends nothing */
    struct mode_list modes;          /* those that we can read; `fourcc` is PipeWire's number */
};

struct pipewire_survey {
    char version[32];                /* the daemon's */
    bool has_session_manager;        /* without one, no program is connected to a camera */
    struct pipewire_camera *cameras; /* oldest first, without those of this process */
    int count;
};

enum pipewire_result {
    PIPEWIRE_FRAME,
    PIPEWIRE_DAMAGED, /* one frame is lost: the error says how */
    PIPEWIRE_SILENT,  /* none came in time, or thread_interrupt() ended the wait */
    PIPEWIRE_BROKEN,  /* the stream is over: the error has PipeWire's reason */
    PIPEWIRE_FAILED,
};

struct pipewire_session;
struct pipewire_reader;
struct pipewire_publisher;

struct pipewire_module {
    /* Needs no daemon: survey() connects, and does so again after the daemon has restarted. */
    struct pipewire_session *(*session_open)(struct error *error);
    void (*session_close)(struct pipewire_session *session);

    /* Fails if no daemon answers. Where a camera takes a range of sizes or rates, its modes are the
     * usual ones within it, and those of `wish`. Free the survey also after a failure. */
    bool (*survey)(struct pipewire_session *session, const struct mode *wish,
                   struct pipewire_survey *survey, struct error *error);
    void (*survey_free)(struct pipewire_survey *survey);

    /* Starts a camera of the last survey. One that another program is reading comes in that
     * program's mode. Close the reader before the next survey. */
    struct pipewire_reader *(*reader_open)(struct pipewire_session *session,
                                           const struct pipewire_camera *camera,
                                           const struct mode *mode, struct error *error);
    /* Waits up to `seconds` for the newest frame, and tells the mode that it was sent in. */
    enum pipewire_result (*read)(struct pipewire_reader *reader, double seconds, struct pool *pool,
                                 struct frame **frame, struct mode *mode, struct error *error);
    void (*reader_close)(struct pipewire_reader *reader);

    /* A camera named camfilter, or camfilter-2 and so on where that is taken; `name` gets which. It
     * needs a daemon to start with, and from then on returns by itself whenever the daemon does. */
    struct pipewire_publisher *(*publisher_open)(struct frame_shape shape, double rate,
                                                 const struct log *log, char name[PIPEWIRE_NAME],
                                                 struct error *error);
    /* Copies a frame of that shape to the readers, if there are any. It never waits for them. */
    void (*publish)(struct pipewire_publisher *publisher, const uint8_t *data, double captured);
    /* Tells whether a program reads the camera, or did within the last `seconds`. Any thread. */
    bool (*has_readers)(struct pipewire_publisher *publisher, double seconds);
    void (*publisher_close)(struct pipewire_publisher *publisher);
};

extern MODULE_TABLE const struct pipewire_module camfilter_pipewire;
