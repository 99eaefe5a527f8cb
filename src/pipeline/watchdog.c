#include "pipeline/watchdog.h"

#include "base/clock.h"
#include "base/thread.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A stall is a wait of 2.5 usual ones, but no less than this. After three, the read is given up. */
static const double stall_seconds = 0.7, stall_waits = 2.5, stalls_to_give_up = 3;
static const double start_seconds = 4;

void watchdog_init(struct watchdog *watchdog, const struct source *source, struct outcome *outcome)
{
    *watchdog = (struct watchdog){.outcome = outcome, .lock = PTHREAD_MUTEX_INITIALIZER};
    memcpy(watchdog->view.name, source->name, SOURCE_NAME);
    watchdog->view.shape = source->shape;
    watchdog->view.rate = source->rate;
}

/* Under the lock. */
static void set_absence(struct watchdog *watchdog, const char *reason)
{
    struct source_state *view = &watchdog->view;
    if (strncmp(view->absence, reason, sizeof view->absence - 1) == 0)
        return;
    snprintf(view->absence, sizeof view->absence, "%.*s", (int)sizeof view->absence - 1, reason);
    if (*reason)
        log_write(watchdog->outcome->log, LOG_NOTICE, "%s", reason);
    else
        log_write(watchdog->outcome->log, LOG_NOTICE, "%s is sending pictures", view->name);
    waiter_wake(&watchdog->outcome->waiter);
}

void watchdog_note_absence(struct watchdog *watchdog, const char *reason)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->usual_wait = 0;
    set_absence(watchdog, reason);
    pthread_mutex_unlock(&watchdog->lock);
}

enum source_result watchdog_read(struct watchdog *watchdog, struct source *source,
                                 struct pool *pool, struct frame **frame, struct error *error)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->reading = source->real_time;
    watchdog->reader = pthread_self();
    watchdog->since = clock_now();
    pthread_mutex_unlock(&watchdog->lock);

    enum source_result result = source->read(source, pool, frame, error);

    pthread_mutex_lock(&watchdog->lock);
    watchdog->reading = false;
    if (watchdog->ending && source->real_time && result != SOURCE_FRAME)
        result = SOURCE_END;
    if (strcmp(watchdog->view.name, source->name) != 0) {
        memcpy(watchdog->view.name, source->name, SOURCE_NAME);
        waiter_wake(&watchdog->outcome->waiter);
    }
    if (result == SOURCE_FRAME) {
        /* A source that is slower than it says must not be called stalled between all frames. */
        double waited = watchdog->usual_wait > 0 ? clock_now() - watchdog->since : 0;
        watchdog->usual_wait = fmax(1 / source->rate, waited);
        watchdog->view.shape = (*frame)->shape;
        watchdog->view.rate = source->rate;
        set_absence(watchdog, "");
    }
    pthread_mutex_unlock(&watchdog->lock);
    if (result == SOURCE_AWAY)
        watchdog_note_absence(watchdog, error->text);
    return result;
}

struct source_state watchdog_look(struct watchdog *watchdog, double *again)
{
    pthread_mutex_lock(&watchdog->lock);
    double now = clock_now();
    bool flowing = watchdog->usual_wait > 0;
    double patience =
        flowing ? fmax(stall_seconds, stall_waits * watchdog->usual_wait) : start_seconds;
    double waited = watchdog->reading ? now - watchdog->since : 0;
    if (waited >= patience) {
        struct error stall;
        source_explain_stall(watchdog->view.name, &stall);
        set_absence(watchdog, stall.text);
    }
    if (flowing && waited >= stalls_to_give_up * patience)
        thread_interrupt(watchdog->reader);
    *again = now + (waited < patience ? fmin(patience - waited, stall_seconds) : stall_seconds);
    struct source_state view = watchdog->view;
    pthread_mutex_unlock(&watchdog->lock);
    return view;
}

void watchdog_interrupt(struct watchdog *watchdog, bool ending)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->ending |= ending;
    watchdog->usual_wait = 0;
    watchdog->since = clock_now();
    if (watchdog->reading)
        thread_interrupt(watchdog->reader);
    pthread_mutex_unlock(&watchdog->lock);
}
