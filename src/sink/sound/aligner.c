#include "sink/sound/aligner.h"

/* A period has at least this many chunks and seconds, so that one of them is likely prompt. */
enum { PERIOD_CHUNKS = 8 };
static const double period_seconds = 0.25;

/* An offset up to this many seconds is made up by stretching, and a larger one by a jump. */
static const double jump_seconds = 0.02;
/* Stretching would make up an offset in this time. The pitch changes by 1% at the very most. */
static const double catch_up_seconds = 2;

enum { STEP_SAMPLES = 1024 };

/* Tells when the chunk's first sample was heard. */
static double estimate_start(struct aligner *aligner, const struct pulse_chunk *chunk)
{
    double origin = chunk->heard - (double)(aligner->received + chunk->count) / SOUND_RATE;
    if (aligner->received == 0 || (aligner->period_chunks >= PERIOD_CHUNKS &&
                                   chunk->heard >= aligner->period_start + period_seconds)) {
        aligner->earlier_origin = aligner->received ? aligner->origin : origin;
        aligner->origin = origin;
        aligner->period_start = chunk->heard;
        aligner->period_chunks = 0;
    }
    aligner->origin = fmin(aligner->origin, origin);
    aligner->period_chunks++;
    return fmin(aligner->origin, aligner->earlier_origin) + (double)aligner->received / SOUND_RATE;
}

void aligner_put(struct aligner *aligner, const struct pulse_chunk *chunk)
{
    double start = estimate_start(aligner, chunk);
    double offset = start - (double)aligner->position / SOUND_RATE;
    if (aligner->received == 0 || fabs(offset) > jump_seconds) {
        aligner->position = sound_position(start);
        offset = 0;
    }
    aligner->received += chunk->count;
    for (int done = 0; done < chunk->count; done += STEP_SAMPLES) {
        float stretched[2 * STEP_SAMPLES];
        int count = aligner->libav->stretcher_run(
            aligner->stretcher, offset / catch_up_seconds, chunk->samples + done,
            min_int(chunk->count - done, STEP_SAMPLES), stretched, COUNT_OF(stretched));
        sound_ring_put(aligner->ring, aligner->position, stretched, count);
        aligner->position += count;
    }
}

void aligner_interrupt(struct aligner *aligner)
{
    aligner->received = 0;
    sound_ring_interrupt(aligner->ring);
}
