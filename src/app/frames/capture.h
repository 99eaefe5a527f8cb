/* The capture thread: reads the source and hands its frames on. */
#pragma once

#include "app/frames/decoder.h"
#include "app/frames/demand.h"
#include "app/frames/pause.h"
#include "app/frames/presence.h"
#include "compute/pinned.h"

struct capture_params {
    struct source *source;
    const struct compute *compute;
    bool live;             /* the newest frame wins; otherwise every frame is handed on */
    long limit;            /* frames to read; 0 for all */
    double seconds;        /* of the source's own time, likewise */
    struct demand *demand; /* the source rests while there is none */
    struct pause *pause;
    struct outcome *outcome;
};

struct capture {
    struct capture_params params;
    struct slot slot; /* closed by the thread when the source ends, or by others to stop it */
    struct pool pool;
    struct presence presence;
    struct damage damage;
    struct decoder decoder;
    struct thread thread;
    atomic_bool fell_short; /* the source was damaged, or failed */

    /* The thread's own. */
    bool started;
    long take;
    char node[sizeof(struct source){0}.node];
    double first_time, time, duration; /* the first frame's and the last one's, by the source */
    double due;                        /* when that was to be handed on */
};

void capture_init(struct capture *capture, const struct capture_params *params);
bool capture_start(struct capture *capture, struct error *error);
/* Has the next frames pinned for this device. Any thread. */
void capture_move(struct capture *capture, const struct compute *compute);
/* The thread must have ended, and all its frames have been released. */
void capture_destroy(struct capture *capture);
