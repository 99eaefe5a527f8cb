/* Whether a source is delivering, and if not, why. The capture thread says what it meets. The main
 * thread looks on, and notices a stall, since the capture thread is then blocked in a driver. */
#pragma once

#include "base/outcome.h"
#include "source/source.h"

#include <pthread.h>

struct presence_view {
    char name[SOURCE_NAME];
    struct frame_shape shape; /* of the last frame, as the source gave it */
    double rate;
    char absence[512]; /* empty while frames come */
};

struct presence {
    struct outcome *outcome; /* woken at each change */
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    struct presence_view view;
    bool ending;
    bool reading; /* `reader` is inside the read of a real-time source, */
    pthread_t reader;
    double since;      /* from then on, */
    double usual_wait; /* and it should take this long; 0 for the first frame after a pause */
};

void presence_init(struct presence *presence, const struct source *source, struct outcome *outcome);

/* The capture thread's side. Each new reason for an absence is logged once. */
enum source_result presence_read(struct presence *presence, struct source *source,
                                 struct pool *pool, struct frame **frame, struct error *error);
void presence_note_absence(struct presence *presence, const char *reason);

/* The main thread's side. Sets when to look again, unless woken before. A read that stays blocked
 * is interrupted, so that the source can start afresh. */
struct presence_view presence_look(struct presence *presence, double *again);

/* Makes a blocked read of a camera fail now. With `ending`, that is the source's end and nothing to
 * report. Any thread. */
void presence_interrupt(struct presence *presence, bool ending);
