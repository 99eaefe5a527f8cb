/* Where filtered frames go. A sink is opened on the main thread and fed on a thread of its own. */
#pragma once

#include "base/frame.h"
#include "base/log.h"

struct sink_params {
    const char *name;          /* the text of --output */
    struct frame_shape shape;  /* the format and range from --output-format */
    struct frame_shape source; /* as far as it is known before the first frame */
    double rate;               /* the source's frames a second */
    const char *source_node;   /* the video node that it reads; empty if none */
    bool overwrite;
    const struct log *log;
};

/* The first member of each kind of sink. */
struct sink {
    bool (*write)(struct sink *sink, const struct frame *frame, struct error *error);
    /* Frees the sink, also when it fails. `complete` is false if the run failed or was cut short.
     */
    bool (*close)(struct sink *sink, bool complete, struct error *error);
    /* Optional. Called in place of write(), several times a second, while no frames come. */
    bool (*write_placeholder)(struct sink *sink, struct error *error);

    const char *node; /* of a virtual camera, which makes a run live; or NULL */

    /* The frames it wants, which the device packs. With a width, pictures are fitted to that size.
     * Without, they keep their own, or with `keeps_size` are fitted to the first one's. */
    struct frame_shape shape;
    bool keeps_size;
};

struct sink *sink_open(const struct sink_params *params, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
bool sink_close(struct sink **sink, bool complete, struct error *error);

struct sink *pipe_sink_open(const struct sink_params *params, struct error *error);
bool virtual_is_meant(const char *name);
struct sink *virtual_open(const struct sink_params *params, struct error *error);
