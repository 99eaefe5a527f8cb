/* The OpenCL devices that a run has used, and the move from one to the next. A device stays open
 * until the run ends, since frames in its memory may still be on their way. */
#pragma once

#include "base/outcome.h"
#include "pipeline/engine/builder.h"
#include "pipeline/engine/processor.h"

/* A device with all that filters on it. */
struct engine {
    struct compute compute;
    struct builder builder;
    struct processor processor; /* the filter thread's, once the engine has been current */
    bool building;              /* the builder has been started */
    atomic_bool failed;         /* it is not used again */
};

struct engines_params {
    struct compute_params compute;
    struct builder_params builder; /* all but the device */
    struct frame_shape source;     /* as far as it is known */
    struct pool *screen;           /* for the processors */
    struct outcome *outcome;       /* woken when there is something for engines_update() */
};

struct engines {
    struct engines_params params;
    struct engine *_Atomic current;
    struct engine *opened[DEVICE_LIST_CAPACITY]; /* by index; the seeker's while it runs */

    struct thread seeker;
    struct chain chain; /* that it has the next device build */
    struct engine *found;
    atomic_bool sought; /* it has set `found`, to NULL if no other device works */
    /* The last device has failed, and the run's status says so. A conversion's filter thread then
     * stops, and the outputs still write the frames that came before. */
    atomic_bool exhausted;

    pthread_mutex_t lock; /* guards `failure` */
    struct error failure; /* of the current engine, once that has failed */
};

/* Opens the device that was asked for; with `auto`, another if that one fails. A GPU is opened only
 * if its driver passes the self-test. */
bool engines_open(struct engines *engines, const struct engines_params *params,
                  struct error *error);
/* False if a build or a driver is still busy at `deadline`. Both accept a zeroed one. */
bool engines_stop(struct engines *engines, double deadline);
/* All frames of the devices must have been freed, but for the processors' own. */
void engines_close(struct engines *engines);

/* Looks for the next device that can run `chain`, while frames flow on. Main thread. */
void engines_seek(struct engines *engines, const struct chain *chain);

/* Gives the device up: the run moves on to the best other one. It fails if there is none, or if it
 * is a conversion on a device that the user named. Any thread. */
void engines_note_failure(struct engines *engines, const struct compute *compute,
                          const struct error *error);

/* Call it on each turn of the main loop. Returns the engine that is ready to become the current
 * one, or NULL. */
struct engine *engines_update(struct engines *engines, const struct chain *chain);
