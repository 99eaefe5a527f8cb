/* Where frames come from. A source is opened on the main thread and read on the capture thread. */
#pragma once

#include "base/log.h"
#include "base/pool.h"

enum { SOURCE_DEFAULT_RATE = 30 };

/* Zeros are what the user left open. */
struct source_params {
    const char *name; /* the text of --input; NULL for the default */
    struct frame_shape shape;
    double rate;
    bool may_use_demo; /* where there is no name and no camera */
    const struct log *log;
};

enum source_result { SOURCE_FRAME, SOURCE_END, SOURCE_FAILED };

/* The first member of each kind of source. */
struct source {
    /* Takes a frame from `pool`, and sets its pixels, `captured` and `decode_ms`. */
    enum source_result (*read)(struct source *source, struct pool *pool, struct frame **frame,
                               struct error *error);
    void (*close)(struct source *source);

    char name[256];
    struct frame_shape shape;
    double rate;    /* frames a second */
    bool real_time; /* it does not wait for its reader, so a run is always live */
    bool stored;    /* its frames are there at once, so a live run must pace them */
    bool endless;
};

struct source *source_open(const struct source_params *params, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void source_close(struct source **source);

struct source *demo_open(const struct source_params *params, struct error *error);
struct source *pipe_source_open(const struct source_params *params, struct error *error);
