/* Puts a microphone's sound where it belongs on the monotonic clock, which also times the frames.
 *
 * Sound can come late but never early, so the promptest of the recent chunks tells when it was
 * heard. A microphone's own clock runs a little fast or slow, and its sound is stretched to match.
 * Only where sound has been lost does it jump. It reads no clock itself, and is for one thread. */
#pragma once

#include "adapters/libav/libav.h"
#include "sink/sound/ring.h"

/* Starts as zeros but for the first three members. */
struct aligner {
    const struct libav_module *libav;
    struct stretcher *stretcher;
    struct sound_ring *ring;

    int64_t received; /* samples since the last interruption */
    int64_t position; /* where the next one goes */

    /* The earliest time at which the first of those samples can have been heard, going by the
     * chunks of this period and by those of the one before. */
    double origin, earlier_origin;
    double period_start;
    int period_chunks;
};

void aligner_put(struct aligner *aligner, const struct pulse_chunk *chunk);
/* Says that the sound has stopped. What comes later is placed afresh. */
void aligner_interrupt(struct aligner *aligner);
