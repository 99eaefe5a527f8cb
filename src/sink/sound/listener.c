#include "sink/sound/listener.h"

#include "base/clock.h"
#include "sink/sound/aligner.h"
#include "sink/sound/choice.h"
#include "sink/sound/microphone.h"

#include <stdio.h>
#include <string.h>

static const double retry_seconds = 0.5;
/* Recordings go on with silence once sound is this late, so that their frames reach the disk. */
static const double late_seconds = 0.25;
/* A microphone that has sent nothing for this long is opened again. */
static const double dead_seconds = 3;

struct listener {
    struct microphone *microphone;
    const struct pulse_module *module;
    struct pulse *pulse;
    struct aligner aligner;

    /* These are what the microphone was asked for when this attempt began. */
    long changes;
    char name[PULSE_NAME_BYTES];
};

/* Under the lock. */
static bool is_wanted(const struct microphone *microphone)
{
    return microphone->state.on && microphone->recordings > 0 && !microphone->muted;
}

/* Takes the lock, and tells whether the attempt is still for what the user wants. */
static bool lock_if_current(struct listener *listener)
{
    pthread_mutex_lock(&listener->microphone->lock);
    if (listener->changes == listener->microphone->changes)
        return true;
    pthread_mutex_unlock(&listener->microphone->lock);
    return false;
}

static bool is_cancelled(void *context)
{
    struct listener *listener = context;
    bool current = lock_if_current(listener);
    if (current)
        pthread_mutex_unlock(&listener->microphone->lock);
    return !current;
}

static void hang_up(struct listener *listener)
{
    if (listener->pulse)
        listener->module->disconnect(listener->pulse);
    listener->pulse = NULL;
}

/* `unknown` is set if the server has answered that nothing has this name. */
static const struct pulse_source *find(struct listener *listener, bool *unknown,
                                       struct error *error)
{
    const struct pulse_source *sources;
    int count;
    struct pulse_params params = {.is_cancelled = is_cancelled, .context = listener};
    if (!(listener->module = module_load("pulse", "microphones", error)) ||
        (!listener->pulse && !(listener->pulse = listener->module->connect(&params, error))) ||
        !listener->module->survey(listener->pulse, &sources, &count, error)) {
        hang_up(listener);
        return NULL;
    }
    bool named = strcmp(listener->name, MICROPHONE_DEFAULT) != 0;
    const struct pulse_source *source =
        named ? choice_of_name(sources, count, listener->name) : choice_of_default(sources, count);
    *unknown = !source && named;
    if (*unknown)
        error_set(error, EXIT_FAILED,
                  "there is no microphone '%s'; plug it in, or see --list-microphones",
                  listener->name);
    else if (!source)
        error_set(error, EXIT_FAILED,
                  "the desktop has no default microphone; plug one in, or see --list-microphones");
    return source;
}

/* Answers whoever has just chosen a microphone. `failure` is NULL if that is there. Returns whether
 * a recording wants its sound. */
static bool end_search(struct listener *listener, const struct error *failure, bool unknown)
{
    struct microphone *microphone = listener->microphone;
    if (!lock_if_current(listener))
        return false;
    bool asked = microphone->searching, wanted = is_wanted(microphone);
    bool fatal = asked && unknown && microphone->required;
    microphone->searching = false;
    if (asked && failure)
        microphone->search = *failure;
    pthread_mutex_unlock(&microphone->lock);
    if (fatal)
        outcome_fail(microphone->outcome, failure);
    else if (asked && failure && !wanted)
        notices_tell(&microphone->outcome->notices, LOG_ERROR, "%s", failure->text);
    if (asked)
        waiter_wake(&microphone->outcome->waiter);
    return wanted && !fatal;
}

/* The user is told once for each time that the sound is away. */
static void note_problem(struct listener *listener, const struct error *problem)
{
    struct microphone *microphone = listener->microphone;
    if (!lock_if_current(listener))
        return;
    bool is_news = !*microphone->state.problem;
    if (is_news)
        snprintf(microphone->state.problem, sizeof microphone->state.problem, "%.1000s",
                 problem->text);
    pthread_mutex_unlock(&microphone->lock);
    if (is_news)
        notices_tell(&microphone->outcome->notices, LOG_ERROR, "recording silence for now: %s",
                     problem->text);
}

/* The window still says where the recording goes, and that has to stay. */
static void name_source(struct outcome *outcome, const struct pulse_source *source)
{
    char text[2 * PULSE_NAME_BYTES];
    snprintf(text, sizeof text, "the sound is from %s", source->description);
    log_write(outcome->log, LOG_NOTICE, "%s", text);
    notices_hint(&outcome->notices, text);
}

static void note_sound(struct listener *listener, const struct pulse_source *source)
{
    struct microphone *microphone = listener->microphone;
    if (!lock_if_current(listener))
        return;
    bool is_back = *microphone->device && *microphone->state.problem;
    bool is_first = !*microphone->device;
    memcpy(microphone->device, source->name, sizeof microphone->device);
    microphone->state.problem[0] = '\0';
    microphone->state.open = true;
    pthread_mutex_unlock(&microphone->lock);
    struct outcome *outcome = microphone->outcome;
    if (source->is_muted)
        notices_tell(&outcome->notices, LOG_ERROR,
                     "the recording is silent while %s is muted; unmute it in the sound settings",
                     source->description);
    else if (is_back)
        notices_tell(&outcome->notices, LOG_NOTICE, "the sound from %s is back",
                     source->description);
    else if (is_first)
        name_source(outcome, source);
    waiter_wake(&outcome->waiter);
}

/* Returns only with the reason why the sound has ended. */
static void listen_to(struct listener *listener, const struct pulse_source *source,
                      struct error *error)
{
    struct aligner *aligner = &listener->aligner;
    if (!(aligner->libav = module_load("libav", "recordings", error)) ||
        !(aligner->stretcher = aligner->libav->stretcher_open(error)))
        return;
    struct pulse_chunk chunk = {0};
    bool flows = listener->module->open(listener->pulse, source->name, error), noted = false;
    for (double last_came = clock_now(); flows;) {
        /* A microphone that sends long chunks has as long a wait between them. */
        double deadline = clock_now() + late_seconds + (double)chunk.count / SOUND_RATE;
        if (!listener->module->read(listener->pulse, deadline, &chunk, error) ||
            is_cancelled(listener))
            break;
        if (chunk.count == 0) {
            aligner_interrupt(aligner);
            flows = clock_now() < last_came + dead_seconds ||
                    error_fail(error, "%s sends nothing; plug it in again, or choose another",
                               source->description);
            continue;
        }
        last_came = clock_now();
        aligner_put(aligner, &chunk);
        if (!noted)
            note_sound(listener, source);
        noted = true;
    }
    aligner_interrupt(aligner);
    aligner->libav->stretcher_close(aligner->stretcher);
}

static void attempt(struct listener *listener)
{
    struct error error = {0};
    bool unknown = false;
    const struct pulse_source *source = find(listener, &unknown, &error);
    bool wanted = end_search(listener, source ? NULL : &error, unknown);
    if (wanted && source)
        listen_to(listener, source, &error);
    if (source || !wanted)
        hang_up(listener);
    if (wanted)
        note_problem(listener, &error);
}

void *listener_run(void *argument)
{
    struct microphone *microphone = argument;
    struct microphone_state *state = &microphone->state;
    struct listener listener = {.microphone = microphone, .aligner.ring = microphone->ring};
    pthread_mutex_lock(&microphone->lock);
    while (!microphone->ending) {
        if (!is_wanted(microphone) && !microphone->searching) {
            hang_up(&listener);
            thread_wait(&microphone->changed, &microphone->lock, INFINITY);
            continue;
        }
        listener.changes = microphone->changes;
        memcpy(listener.name, *microphone->device ? microphone->device : state->name,
               sizeof listener.name);
        pthread_mutex_unlock(&microphone->lock);
        attempt(&listener);
        pthread_mutex_lock(&microphone->lock);
        if (state->open)
            waiter_wake(&microphone->outcome->waiter);
        state->open = false;
        if (*state->problem)
            thread_wait(&microphone->changed, &microphone->lock, clock_now() + retry_seconds);
    }
    pthread_mutex_unlock(&microphone->lock);
    hang_up(&listener);
    return NULL;
}
