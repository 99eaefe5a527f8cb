/* The last twenty seconds of sound, on the monotonic clock: the sample at position N was heard at
 * N / SOUND_RATE seconds. One thread puts sound in, and any number of recordings read it. Where no
 * sound came there is silence, with a short fade on either side so that nothing clicks. */
#pragma once

#include "adapters/pulse/microphones.h"

#include <math.h>
#include <pthread.h>
#include <stdint.h>

enum { SOUND_RING_SAMPLES = 1 << 20 };

/* Starts as zeros but for its lock. */
struct sound_ring {
    pthread_mutex_t lock;

    /* Guarded by `lock`. */
    int64_t end;  /* the position after the last sample */
    bool flowing; /* More sound is on its way, so readers are not given silence in its place. */
    int faded_in; /* samples since the last break, as far as the fade lasts */
    float samples[SOUND_RING_SAMPLES];
};

static inline int64_t sound_position(double time)
{
    return llround(time * SOUND_RATE);
}

/* Samples that lie before the end of what it has are dropped. */
void sound_ring_put(struct sound_ring *ring, int64_t position, const float *samples, int count);
/* Says that no more sound is to be expected for now. */
void sound_ring_interrupt(struct sound_ring *ring);

/* Copies as many of the `count` samples from `position` on as are known at the time `now`, and
 * returns their number. It never waits for sound. */
int sound_ring_read(struct sound_ring *ring, int64_t position, float *samples, int count,
                    double now);
