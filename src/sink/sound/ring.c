#include "sink/sound/ring.h"

/* A fade lasts 5 ms. As much of flowing sound is held back, in case it has to be faded out. */
enum { FADE_SAMPLES = SOUND_RATE / 200 };

static float *sample_at(struct sound_ring *ring, int64_t position)
{
    return &ring->samples[(uint64_t)position % SOUND_RING_SAMPLES];
}

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static void fade_out(struct sound_ring *ring)
{
    for (int i = 0; i < ring->faded_in; i++)
        *sample_at(ring, ring->end - 1 - i) *= (float)i / (float)ring->faded_in;
    ring->faded_in = 0;
}

static void add_silence_until(struct sound_ring *ring, int64_t position)
{
    if (position - ring->end > SOUND_RING_SAMPLES)
        ring->end = position - SOUND_RING_SAMPLES;
    while (ring->end < position)
        *sample_at(ring, ring->end++) = 0;
}

void sound_ring_put(struct sound_ring *ring, int64_t position, const float *samples, int count)
{
    pthread_mutex_lock(&ring->lock);
    if (position != ring->end)
        fade_out(ring);
    add_silence_until(ring, position);
    for (int64_t i = ring->end - position; i < count; i++) {
        /* An encoder gives up on a sample that is no number, and the recording would end. */
        float sample = isfinite(samples[i]) ? fminf(fmaxf(samples[i], -1), 1) : 0;
        *sample_at(ring, ring->end++) = sample * ((float)ring->faded_in / FADE_SAMPLES);
        ring->faded_in += ring->faded_in < FADE_SAMPLES;
    }
    ring->flowing = true;
    pthread_mutex_unlock(&ring->lock);
}

void sound_ring_interrupt(struct sound_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    fade_out(ring);
    ring->flowing = false;
    pthread_mutex_unlock(&ring->lock);
}

int sound_ring_read(struct sound_ring *ring, int64_t position, float *samples, int count,
                    double now)
{
    pthread_mutex_lock(&ring->lock);
    if (!ring->flowing)
        add_silence_until(ring, earlier(position + count, sound_position(now)));
    int64_t end = earlier(position + count, ring->end - ring->faded_in);
    int known = 0;
    for (; position < end; position++)
        samples[known++] =
            position < ring->end - SOUND_RING_SAMPLES ? 0 : *sample_at(ring, position);
    pthread_mutex_unlock(&ring->lock);
    return known;
}
