/* All that a run consists of, as the main thread sees it. */
#pragma once

#include "app/frames/keypoints.h"
#include "app/frames/reloader.h"
#include "app/frames/stream.h"

struct run {
    const struct options *options;
    struct outcome outcome;
    struct source *source;
    struct sink *sinks[OPTIONS_MAX_OUTPUTS];
    struct file_set inputs;
    struct album album;
    struct demand demand;
    struct pause pause;
    struct thread driver_loader, device_opener; /* these run only while it opens */
    struct engines engines;
    struct report report;
    struct reloader reloader; /* zeros in a conversion, whose frames all get the same filter */
    struct stream stream;
    struct preview preview;
    struct window *window; /* NULL if there is none */
    struct keypoints keypoints;

    bool live;        /* or else converting */
    bool previewing;  /* there is to be a window */
    bool touring;     /* there is nothing to show or write, so filters are timed in turn */
    int tour_stops;   /* how many have been */
    long frame_limit; /* 0 for none */
    bool interrupted;
    struct frame_shape filtered; /* what the starting chain makes of the source */
    bool stream_made, stream_started;

    /* app/steering.h's. */
    struct chain chain;  /* the one last asked for */
    bool adding;         /* the next filter key adds to it */
    struct chain pinned; /* what it is compared with, if `has_pin` */
    bool has_pin;

    /* app/viewer.h's. */
    struct presence_view seen; /* the source at the last look */
    char title[PANEL_TEXT];
    bool shown;       /* the first frame has been */
    double gauge_set; /* when it last was */
    bool gauge_idle;  /* it says that no frames come */

    pthread_mutex_t announcing; /* guards these, for app/notices.h */
    char announcement[PANEL_TEXT];
    double announced_until;
    bool answers_key; /* then it goes before a lasting notice */
};

/* After a failure too, the run has to be closed. */
bool run_open(struct run *run, const struct options *options, struct error *error);

/* Stops the frames and finishes all files. False if a thread is stuck, in a driver or on a pipe:
 * the process must then end at once. Otherwise run_close() follows. */
bool run_finish(struct run *run);
void run_close(struct run *run);

/* About how many frames a conversion has; 0 if that is not known. */
long run_expected_frames(const struct run *run);

/* Ends the run at the user's wish, which leaves a conversion unfinished. */
void run_quit(struct run *run);
