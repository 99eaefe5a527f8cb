/* All that a run consists of, as the main thread sees it. */
#pragma once

#include "app/keypoints.h"
#include "app/reloader.h"
#include "app/stream.h"
#include "window/window.h"

struct run {
    const struct options *options;
    struct outcome outcome;
    struct source *source;
    struct sink *sinks[OPTIONS_MAX_OUTPUTS];
    struct file_set inputs;
    struct album album;
    struct demand demand;
    struct compute compute;
    struct report report;
    struct builder builder;
    struct reloader reloader; /* zeros in a conversion, whose frames all get the same filter */
    struct stream stream;
    struct window *window; /* NULL if there is none */
    struct keypoints keypoints;

    bool live;        /* or else converting */
    bool previewing;  /* there is to be a window */
    bool touring;     /* there is nothing to show or write, so filters are timed in turn */
    int tour_stops;   /* how many have been */
    long frame_limit; /* 0 for none */
    bool interrupted;
    struct chain chain;          /* the one last asked for */
    bool adding;                 /* the next filter key adds to it */
    struct frame_shape filtered; /* what the starting chain makes of the source */
    bool builder_started, stream_started;

    char source_name[SOURCE_NAME]; /* as the title has it */
    bool recording;                /* likewise */

    pthread_mutex_t announcing; /* guards these two */
    char announcement[256];
    double announced_until;
};

/* After a failure too, the run has to be closed. */
bool run_open(struct run *run, const struct options *options, struct error *error);
/* False if a thread is stuck, in a driver or on a pipe. The process must then end at once. */
bool run_close(struct run *run);

/* Announces the chain, and has it take over as soon as it is built. */
void run_set_chain(struct run *run, const struct chain *chain);

/* Has saved versions of users' kernels take over. */
void run_update_kernels(struct run *run);

void run_update_title(struct run *run);

/* About how many frames a conversion has; 0 if that is not known. */
long run_expected_frames(const struct run *run);

/* Ends the run at the user's wish, which leaves a conversion unfinished. */
void run_quit(struct run *run);
