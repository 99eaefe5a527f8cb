#include "pipeline/pause.h"

/* A held key must not leave steps behind, where the source is slower than it. */
enum { MOST_STEPS = 4 };

void pause_init(struct pause *pause)
{
    *pause = (struct pause){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

bool pause_is_on(struct pause *pause)
{
    pthread_mutex_lock(&pause->lock);
    bool on = pause->on;
    pthread_mutex_unlock(&pause->lock);
    return on;
}

void pause_set(struct pause *pause, bool on)
{
    pthread_mutex_lock(&pause->lock);
    pause->on = on;
    pause->steps = 0;
    pthread_cond_broadcast(&pause->changed);
    pthread_mutex_unlock(&pause->lock);
}

void pause_step(struct pause *pause)
{
    pthread_mutex_lock(&pause->lock);
    pause->on = true;
    pause->steps += pause->steps < MOST_STEPS;
    pthread_cond_broadcast(&pause->changed);
    pthread_mutex_unlock(&pause->lock);
}

/* Under the lock. */
static bool take_turn(struct pause *pause)
{
    if (pause->steps == 0)
        return !pause->on;
    pause->steps--;
    return true;
}

bool pause_take_turn(struct pause *pause)
{
    pthread_mutex_lock(&pause->lock);
    bool may_pass = take_turn(pause);
    pthread_mutex_unlock(&pause->lock);
    return may_pass;
}

bool pause_await_turn(struct pause *pause)
{
    bool waited = false;
    pthread_mutex_lock(&pause->lock);
    for (; !take_turn(pause); waited = true)
        pthread_cond_wait(&pause->changed, &pause->lock);
    pthread_mutex_unlock(&pause->lock);
    return waited;
}
