/* Where filtered frames go. A sink is opened on the main thread and fed on a thread of its own. */
#pragma once

#include "base/file_set.h"
#include "base/log.h"
#include "base/origin.h"
#include "base/slot.h"

struct microphone;

struct sink_params {
    const char *name;          /* the text of --output */
    struct frame_shape shape;  /* the format and range from --output-format */
    struct frame_shape source; /* as far as it is known before the first frame */
    double rate;               /* the source's frames a second */
    const char *source_node;   /* the video node that it reads; empty if none */
    struct origin origin;
    const struct file_set *inputs;
    struct microphone *microphone; /* for recordings; it may be NULL */
    bool announced;                /* the user is told elsewhere if the recording is silent */
    bool warming_up;               /* the source's first frames may be badly exposed */
    bool limited;                  /* the run may stop before the source ends */
    bool gray;                     /* the chain makes every picture gray */
    bool overwrite;
    const struct log *log;
};

enum sink_ending {
    SINK_COMPLETE,
    SINK_PARTIAL,   /* the run fell short, but what it gave is all there will be */
    SINK_ABANDONED, /* it failed or was interrupted, and can be run again */
};

/* Each kind of sink has this as its first member. */
struct sink {
    /* Writes one frame. It may retain the frame, but not change it. */
    bool (*write)(struct sink *sink, struct frame *frame, struct error *error);
    /* Frees the sink, also when it fails. */
    bool (*close)(struct sink *sink, enum sink_ending ending, struct error *error);
    /* Optional. Called in place of write(), several times a second, while no frames come. */
    bool (*write_placeholder)(struct sink *sink, struct error *error);
    /* Optional. Called ten times a second while no frames come. write() may set it. */
    bool (*idle)(struct sink *sink, struct error *error);
    /* Optional. Whether a program is reading the camera; one that leaves for a moment still counts.
     * It never waits. Any thread, until the sink is closed. */
    bool (*has_readers)(struct sink *sink);

    bool is_camera;          /* a virtual camera, which makes a run live */
    const char *camera_name; /* what programs open to read it, for messages */

    /* The device packs frames into this shape for the sink. With a width, pictures are fitted to
     * that size. Without, they keep their own, or with `keeps_size` are fitted to the first
     * one's. */
    struct frame_shape shape;
    bool keeps_size;

    bool on_disk; /* its writes end by themselves, so they are waited for */
    bool single;  /* it wants one frame */
    bool holds_sound;

    /* Only the writing thread uses the remaining members. */
    bool live;   /* set before the first frame: files are recordings, timed by the clock */
    bool full;   /* set by write(): it wants no more */
    bool broken; /* a write has failed, so it is never closed as complete */
};

/* Writes the slot's frames until that is closed, the sink is full or it fails. Closes the slot. */
bool sink_drain(struct sink *sink, struct slot *slot, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
bool sink_close(struct sink **sink, enum sink_ending ending, struct error *error);

bool sink_check_not_input(const char *path, const struct file_set *inputs, struct error *error);
