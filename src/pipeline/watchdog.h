/* Whether a source is delivering, and if not, why. The capture thread says what it meets. The main
 * thread looks on, and notices a stall, since the capture thread is then blocked in a driver. */
#pragma once

#include "base/outcome.h"
#include "source/source.h"

#include <pthread.h>

struct source_state {
    char name[SOURCE_NAME];
    struct frame_shape shape; /* of the last frame, as the source gave it */
    double rate;
    char absence[512]; /* empty while frames come */
};

struct watchdog {
    struct outcome *outcome; /* woken at each change */
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct source_state view;
    bool ending;
    bool reading; /* `reader` is inside the read of a real-time source, */
    pthread_t reader;
    double since;      /* from then on, */
    double usual_wait; /* and it should take this long; 0 for the first frame after a pause */
};

void watchdog_init(struct watchdog *watchdog, const struct source *source, struct outcome *outcome);

/* The capture thread's side. Each new reason for an absence is logged once. */
enum source_result watchdog_read(struct watchdog *watchdog, struct source *source,
                                 struct pool *pool, struct frame **frame, struct error *error);
void watchdog_note_absence(struct watchdog *watchdog, const char *reason);

/* The main thread's side. Sets when to look again, unless woken before. A read that stays blocked
 * is interrupted, so that the source can start afresh. */
struct source_state watchdog_look(struct watchdog *watchdog, double *again);

/* Makes a blocked read of a camera fail now. With `ending`, that is the source's end and nothing to
 * report. Any thread. */
void watchdog_interrupt(struct watchdog *watchdog, bool ending);
