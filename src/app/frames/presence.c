#include "app/frames/presence.h"

#include "base/clock.h"
#include "base/thread.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A stall is a wait of 2.5 usual ones, but no less than this. After three, the read is given up. */
static const double stall_seconds = 0.7, stall_waits = 2.5, stalls_to_give_up = 3;
static const double start_seconds = 4;

void presence_init(struct presence *presence, const struct source *source, struct outcome *outcome)
{
    *presence = (struct presence){.outcome = outcome, .lock = PTHREAD_MUTEX_INITIALIZER};
    memcpy(presence->view.name, source->name, SOURCE_NAME);
    presence->view.shape = source->shape;
    presence->view.rate = source->rate;
}

/* Under the lock. */
static void set_absence(struct presence *presence, const char *reason)
{
    struct presence_view *view = &presence->view;
    if (strncmp(view->absence, reason, sizeof view->absence - 1) == 0)
        return;
    snprintf(view->absence, sizeof view->absence, "%.*s", (int)sizeof view->absence - 1, reason);
    if (*reason)
        log_write(presence->outcome->log, LOG_NOTICE, "%s", reason);
    else
        log_write(presence->outcome->log, LOG_NOTICE, "%s is sending pictures", view->name);
    waiter_wake(&presence->outcome->waiter);
}

void presence_note_absence(struct presence *presence, const char *reason)
{
    pthread_mutex_lock(&presence->lock);
    presence->usual_wait = 0;
    set_absence(presence, reason);
    pthread_mutex_unlock(&presence->lock);
}

enum source_result presence_read(struct presence *presence, struct source *source,
                                 struct pool *pool, struct frame **frame, struct error *error)
{
    pthread_mutex_lock(&presence->lock);
    presence->reading = source->real_time;
    presence->reader = pthread_self();
    presence->since = clock_now();
    pthread_mutex_unlock(&presence->lock);

    enum source_result result = source->read(source, pool, frame, error);

    pthread_mutex_lock(&presence->lock);
    presence->reading = false;
    if (presence->ending && source->real_time && result != SOURCE_FRAME)
        result = SOURCE_END;
    if (strcmp(presence->view.name, source->name) != 0) {
        memcpy(presence->view.name, source->name, SOURCE_NAME);
        waiter_wake(&presence->outcome->waiter);
    }
    if (result == SOURCE_FRAME) {
        /* A source that is slower than it says must not be called stalled between all frames. */
        double waited = presence->usual_wait > 0 ? clock_now() - presence->since : 0;
        presence->usual_wait = fmax(1 / source->rate, waited);
        presence->view.shape = (*frame)->shape;
        presence->view.rate = source->rate;
        set_absence(presence, "");
    }
    pthread_mutex_unlock(&presence->lock);
    if (result == SOURCE_AWAY)
        presence_note_absence(presence, error->text);
    return result;
}

struct presence_view presence_look(struct presence *presence, double *again)
{
    pthread_mutex_lock(&presence->lock);
    double now = clock_now();
    bool flowing = presence->usual_wait > 0;
    double patience =
        flowing ? fmax(stall_seconds, stall_waits * presence->usual_wait) : start_seconds;
    double waited = presence->reading ? now - presence->since : 0;
    if (waited >= patience) {
        struct error stall;
        source_explain_stall(presence->view.name, &stall);
        set_absence(presence, stall.text);
    }
    if (flowing && waited >= stalls_to_give_up * patience)
        thread_interrupt(presence->reader);
    *again = now + (waited < patience ? fmin(patience - waited, stall_seconds) : stall_seconds);
    struct presence_view view = presence->view;
    pthread_mutex_unlock(&presence->lock);
    return view;
}

void presence_interrupt(struct presence *presence, bool ending)
{
    pthread_mutex_lock(&presence->lock);
    presence->ending |= ending;
    presence->usual_wait = 0;
    presence->since = clock_now();
    if (presence->reading)
        thread_interrupt(presence->reader);
    pthread_mutex_unlock(&presence->lock);
}
