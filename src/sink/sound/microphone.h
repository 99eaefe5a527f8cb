/* The run's microphone, which all its recordings share. It is open only while it is switched on, a
 * recording runs and nothing mutes it. A thread of its own does all the talking to the sound
 * server, so no function here waits for that. */
#pragma once

#include "base/outcome.h"
#include "base/thread.h"
#include "sink/sound/ring.h"

#define MICROPHONE_DEFAULT "default"

struct microphone_state {
    bool on;
    char name[PULSE_NAME_BYTES]; /* the one last chosen, also while it is off */
    bool open;                   /* Its sound is being recorded. */
    char problem[1024];          /* why a recording gets silence from it */
    int silent_recordings;       /* those that run, and began while it was off */
};

struct microphone {
    struct outcome *outcome;
    struct thread thread;
    struct sound_ring *ring; /* It is there once the microphone has been on. */
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Guarded by `lock`. */
    struct microphone_state state;
    char device[PULSE_NAME_BYTES]; /* the source that the running recordings stay with */
    int recordings;                /* those that run, and have a track for its sound */
    bool searching;      /* The sound server has not said yet whether the chosen one is there. */
    struct error search; /* why it was not, or an empty text */
    bool required, muted, ending;
    long changes; /* It counts up when the thread has to start over. */
};

/* The main thread calls the functions as far as microphone_free(). */
void microphone_init(struct microphone *microphone, struct outcome *outcome);
/* Takes "on", "off", "default", or a microphone's name or description. With `required`, the run
 * fails if the sound server knows no microphone of that name. */
bool microphone_choose(struct microphone *microphone, const char *word, bool required,
                       struct error *error);
/* Whether the chosen one has been looked for. `result` has the status of a failure to find it. */
bool microphone_search_ended(struct microphone *microphone, struct error *result);
/* While it is muted it is closed, and recordings get silence. */
void microphone_mute(struct microphone *microphone, bool muted);
/* Returns false if its thread is still blocked at `deadline`. It can be asked for its state until
 * microphone_free(), which accepts a zeroed one. */
bool microphone_stop(struct microphone *microphone, double deadline);
void microphone_free(struct microphone *microphone);

/* Any thread calls the rest. */
struct microphone_state microphone_state(struct microphone *microphone);
/* It takes NULL as a microphone that is off. */
bool microphone_is_on(struct microphone *microphone);
/* Says that a recording begins, and gives its sound, or NULL if the microphone is off. */
struct sound_ring *microphone_acquire(struct microphone *microphone);
/* Says that the recording which was given `ring` has ended. */
void microphone_release(struct microphone *microphone, const struct sound_ring *ring);
