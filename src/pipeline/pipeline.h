/* The frames' whole way, from an open source to open sinks, as the main thread drives it. */
#pragma once

#include "pipeline/file_watcher.h"
#include "pipeline/filtering.h"

struct pipeline_params {
    struct source *source;
    struct frame_shape tags; /* a matrix and a range that override the source's */
    struct compute_params compute;
    struct sink *const *sinks;
    const char *const *sink_names;
    int sink_count;
    struct sink_params recording; /* for snapshots and recordings: all but the name */
    bool live, on_demand, has_window;
    bool awaits_mending; /* a user's kernel that fails before the first frame does not end it */
    long frames;         /* to stop after; 0 for no limit */
    double seconds;      /* likewise, from the first frame */
    struct outcome *outcome;
};

struct pipeline {
    struct pipeline_params params;
    struct readers readers;
    struct pause pause;
    struct capture capture;
    struct engines engines;
    struct file_watcher file_watcher;
    struct filtering filtering;
    struct delivery delivery;
    struct preview preview;
    struct recorder recorder;
    struct report report; /* the owner opens it before the start */

    /* The main thread's. */
    struct chain chains[SIDES]; /* those that were last asked for */
    struct chain spares;
    struct source_state source; /* at the last pipeline_poll() */
    double stuck_since;         /* the frame that the user has been warned of */
};

/* From then on it has to be stopped and closed, also after a failure. */
bool pipeline_init(struct pipeline *pipeline, const struct pipeline_params *params,
                   struct error *error);
/* Any thread may do this, while the main thread makes no other call. */
bool pipeline_open_device(struct pipeline *pipeline, struct error *error);
/* Call pipeline_request() first. */
bool pipeline_start(struct pipeline *pipeline, struct error *error);

/* Stops the frames, and waits for all writes to disk. False if another thread is still blocked at
 * `deadline`; outputs whose threads have ended can be closed all the same. */
bool pipeline_stop(struct pipeline *pipeline, double deadline);
/* Frees all frames, which the window must have let go of. The engines are closed afterwards. */
void pipeline_close(struct pipeline *pipeline);

/* Has this chain take over as soon as it is built. */
void pipeline_request(struct pipeline *pipeline, const struct chain *chain);
/* The same for the left side of the preview, or with NULL ends the split. */
void pipeline_request_left(struct pipeline *pipeline, const struct chain *chain);
/* Has these filters built in spare time, on this device and any later one. */
void pipeline_anticipate(struct pipeline *pipeline, const struct chain *filters);
/* A view of the chain that was last asked for, with what its filters have measured in place of
 * automatic values. */
struct chain pipeline_measured_chain(struct pipeline *pipeline);
/* With BUILD_FAILED it sets `failure`, unless that is NULL. */
enum build_state pipeline_build_state(struct pipeline *pipeline, struct error *failure);

/* Call it on each turn of the main loop: it looks at the source and takes up a new device. Returns
 * when to call it again at the latest. */
double pipeline_poll(struct pipeline *pipeline);
