/* The frames' way from the source to the outputs and the preview: the filter thread, which runs
 * the capture thread before it and the output threads after it. */
#pragma once

#include "app/album.h"
#include "app/capture.h"
#include "app/output.h"
#include "app/report.h"
#include "filter/builder.h"

struct stream_params {
    struct source *source;
    struct frame_shape tags; /* a matrix and a range that override the source's */
    struct compute *compute;
    struct builder *builder;
    struct sink *const *sinks;
    int sink_count;
    bool live, preview;
    long frames;    /* to stop after; 0 for no limit */
    double seconds; /* likewise, from the first frame */
    struct demand *demand;
    struct album *album; /* gets the preview's frames */
    struct report *report;
    struct outcome *outcome; /* ended once all frames are delivered; woken for each preview */
};

struct stream {
    struct stream_params params;
    struct capture capture;
    struct processor processor;
    struct output outputs[OPTIONS_MAX_OUTPUTS];
    int output_count;
    struct slot preview;
    struct thread thread;
    atomic_long delivered;

    /* The filter thread's own. */
    struct built_chain *chain;
    struct frame_shape shapes[OPTIONS_MAX_OUTPUTS + 1]; /* each output's, then the preview's */
    bool keeps_size[OPTIONS_MAX_OUTPUTS + 1];
    int shape_count;
    bool unwanted; /* nothing takes frames any more */
    long next_sequence, undelivered, handed[OPTIONS_MAX_OUTPUTS];
};

/* After a failure too, the stream has to be stopped and destroyed. */
bool stream_start(struct stream *stream, const struct stream_params *params, struct error *error);

/* Stop the builder first. Waits for all writes to disk. False if another thread is still blocked
 * at `deadline`; outputs whose threads have ended can be closed all the same. */
bool stream_stop(struct stream *stream, double deadline);
void stream_destroy(struct stream *stream);
