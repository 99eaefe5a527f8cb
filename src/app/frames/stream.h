/* The frames' way from the source to the outputs and the preview: the filter thread, which runs
 * the capture thread before it and the output threads after it. */
#pragma once

#include "app/frames/album.h"
#include "app/frames/capture.h"
#include "app/frames/delivery.h"
#include "app/frames/engines.h"
#include "app/frames/preview.h"
#include "app/timing/report.h"

struct stream_params {
    struct source *source;
    struct frame_shape tags; /* a matrix and a range that override the source's */
    struct engines *engines;
    struct sink *const *sinks;
    int sink_count;
    bool live;
    long frames;    /* to stop after; 0 for no limit */
    double seconds; /* likewise, from the first frame */
    struct demand *demand;
    struct pause *pause;
    struct preview *preview; /* NULL for none */
    struct album *album;     /* gets the preview's frames */
    struct report *report;
    struct outcome *outcome; /* ended once all frames are delivered; woken for each preview */
};

struct stream {
    struct stream_params params;
    struct capture capture;

    struct delivery delivery;
    struct thread thread;
    atomic_bool split;    /* set by the owner: the preview has a left side */
    atomic_bool outdated; /* the held frame would look different now */

    /* The filter thread's own. */
    struct engine *engine;
    struct built_chain *chains[SIDES];
    struct frame *held; /* the last input, where there is a preview */
    double held_since;
    struct frame *offered; /* its result, if the album may have that */
    const char *skipped;   /* the file of the frame before, if that was skipped */
    long next_sequence;
};

/* From then on it can be refreshed. It has to be stopped and destroyed, started or not. */
void stream_init(struct stream *stream, const struct stream_params *params);
bool stream_start(struct stream *stream, struct error *error);

/* Says that a chain, the device or the split has changed. Unless a new frame comes at
 * once, the last one is filtered again. Any thread. */
void stream_refresh(struct stream *stream);
/* Says that `pause` has changed, or that a recording has begun. */
void stream_wake(struct stream *stream);

/* Stop the builders first. Waits for all writes to disk. False if another thread is still blocked
 * at `deadline`; outputs whose threads have ended can be closed all the same. */
bool stream_stop(struct stream *stream, double deadline);
void stream_destroy(struct stream *stream);
