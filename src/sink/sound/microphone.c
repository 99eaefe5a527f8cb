#include "sink/sound/microphone.h"

#include "sink/sound/listener.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void microphone_init(struct microphone *microphone, struct outcome *outcome)
{
    *microphone = (struct microphone){.outcome = outcome,
                                      .lock = PTHREAD_MUTEX_INITIALIZER,
                                      .changed = PTHREAD_COND_INITIALIZER,
                                      .state.name = MICROPHONE_DEFAULT};
}

/* Under the lock. */
static void start_over(struct microphone *microphone)
{
    microphone->changes++;
    microphone->state.problem[0] = '\0';
    pthread_cond_broadcast(&microphone->changed);
}

/* The main thread starts it, since it would inherit the low priority of a recording's thread. */
static bool start_thread(struct microphone *microphone, struct error *error)
{
    if (!microphone->ring) {
        if (!(microphone->ring = error_allocate(sizeof *microphone->ring, error)))
            return false;
        pthread_mutex_init(&microphone->ring->lock, NULL);
    }
    return microphone->thread.running ||
           thread_start(&microphone->thread, "microphone", listener_run, microphone, error);
}

bool microphone_choose(struct microphone *microphone, const char *word, bool required,
                       struct error *error)
{
    struct microphone_state *state = &microphone->state;
    bool on = strcasecmp(word, "off") != 0, named = on && strcasecmp(word, "on") != 0;
    if (!*word || strlen(word) >= sizeof state->name)
        return error_usage(error, "'%.80s' is no microphone's name; see --list-microphones", word);
    if (on && !start_thread(microphone, error))
        return false;
    pthread_mutex_lock(&microphone->lock);
    if (named) {
        snprintf(state->name, sizeof state->name, "%s",
                 strcasecmp(word, MICROPHONE_DEFAULT) == 0 ? MICROPHONE_DEFAULT : word);
        microphone->device[0] = '\0';
    }
    if (named || on != state->on) {
        state->on = microphone->searching = on;
        microphone->search = (struct error){0};
        microphone->required = required;
        start_over(microphone);
    }
    pthread_mutex_unlock(&microphone->lock);
    return true;
}

bool microphone_search_ended(struct microphone *microphone, struct error *result)
{
    pthread_mutex_lock(&microphone->lock);
    bool ended = !microphone->searching;
    *result = microphone->search;
    pthread_mutex_unlock(&microphone->lock);
    return ended;
}

void microphone_mute(struct microphone *microphone, bool muted)
{
    pthread_mutex_lock(&microphone->lock);
    if (muted != microphone->muted && microphone->recordings > 0)
        start_over(microphone);
    microphone->muted = muted;
    pthread_mutex_unlock(&microphone->lock);
}

bool microphone_stop(struct microphone *microphone, double deadline)
{
    if (!microphone->thread.running)
        return true;
    pthread_mutex_lock(&microphone->lock);
    microphone->ending = true;
    start_over(microphone);
    pthread_mutex_unlock(&microphone->lock);
    return thread_join(&microphone->thread, deadline);
}

void microphone_free(struct microphone *microphone)
{
    free(microphone->ring);
}

bool microphone_is_on(struct microphone *microphone)
{
    return microphone && microphone_state(microphone).on;
}

struct sound_ring *microphone_acquire(struct microphone *microphone)
{
    pthread_mutex_lock(&microphone->lock);
    struct sound_ring *ring = microphone->state.on ? microphone->ring : NULL;
    microphone->state.silent_recordings += !ring;
    if (ring && microphone->recordings++ == 0)
        pthread_cond_broadcast(&microphone->changed);
    pthread_mutex_unlock(&microphone->lock);
    return ring;
}

void microphone_release(struct microphone *microphone, const struct sound_ring *ring)
{
    pthread_mutex_lock(&microphone->lock);
    microphone->state.silent_recordings -= !ring;
    if (ring && --microphone->recordings == 0) {
        microphone->device[0] = '\0';
        start_over(microphone);
    }
    pthread_mutex_unlock(&microphone->lock);
}

struct microphone_state microphone_state(struct microphone *microphone)
{
    pthread_mutex_lock(&microphone->lock);
    struct microphone_state state = microphone->state;
    pthread_mutex_unlock(&microphone->lock);
    return state;
}
