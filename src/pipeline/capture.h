/* The capture thread: reads the source and hands its frames on. */
#pragma once

#include "compute/pinned.h"
#include "pipeline/decoder.h"
#include "pipeline/pause.h"
#include "pipeline/readers.h"
#include "pipeline/watchdog.h"

struct capture_params {
    struct source *source;
    bool live;               /* the newest frame wins; otherwise every frame is handed on */
    long limit;              /* frames to read; 0 for all */
    double seconds;          /* of the source's own time, likewise */
    struct readers *readers; /* the source rests while there is none */
    struct pause *pause;
    struct outcome *outcome;
};

struct capture {
    struct capture_params params;
    struct slot slot; /* closed by the thread when the source ends, or by others to stop it */
    struct pool pool;
    struct watchdog watchdog;
    struct damage damage;
    struct decoder decoder;
    struct thread thread;
    atomic_bool fell_short; /* the source was damaged, or failed */

    /* The thread's own. */
    bool started;
    long segment;
    char node[sizeof(struct source){0}.node];
    double first_time, time, duration; /* the first frame's and the last one's, by the source */
    double due;                        /* when that was to be handed on */
};

void capture_init(struct capture *capture, const struct capture_params *params);
bool capture_start(struct capture *capture, struct error *error);
/* Has the next frames pinned for this device. Call it before the start too. Any thread. */
void capture_move(struct capture *capture, const struct compute *compute);
/* The thread must have ended, and all its frames have been released. */
void capture_destroy(struct capture *capture);
