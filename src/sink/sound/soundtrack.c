#include "sink/sound/soundtrack.h"

#include "base/clock.h"

/* A frame is repeated for at least this long, and only once the next is overdue by as much. */
static const double repeat_seconds = 0.2;

enum { STEP_SAMPLES = 4096 };

bool soundtrack_begin(struct soundtrack *track, struct microphone *microphone,
                      const struct frame *first)
{
    *track = (struct soundtrack){.microphone = microphone,
                                 .ring = microphone ? microphone_acquire(microphone) : NULL,
                                 .position = sound_position(first->time)};
    return track->ring != NULL;
}

static bool write_sound(struct soundtrack *track, struct error *error)
{
    for (int64_t end = sound_position(track->picture_end); track->position < end;) {
        float samples[STEP_SAMPLES];
        int wanted =
            end - track->position < STEP_SAMPLES ? (int)(end - track->position) : STEP_SAMPLES;
        int count = sound_ring_read(track->ring, track->position, samples, wanted, clock_now());
        if (count == 0)
            break;
        track->position += count;
        if (!track->libav->writer_write_sound(track->writer, samples, count, error))
            return false;
    }
    return true;
}

bool soundtrack_follow(struct soundtrack *track, const struct frame *frame, struct error *error)
{
    if (!track->ring)
        return true;
    track->picture_end = fmax(track->picture_end, frame->time + frame->duration);
    track->delay = clock_now() - frame->time;
    return write_sound(track, error);
}

bool soundtrack_continue(struct soundtrack *track, bool last, struct error *error)
{
    if (!track->ring)
        return true;
    /* A repeat must end before any frame that is still on its way, which would else be dropped. */
    double from = track->picture_end, until = clock_now() - 2 * track->delay - repeat_seconds;
    if (until >= from + (last ? 0 : repeat_seconds)) {
        track->picture_end = last ? clock_now() : until;
        if (!track->libav->writer_repeat(track->writer, from, track->picture_end - from, error))
            return false;
    }
    return write_sound(track, error);
}

void soundtrack_end(struct soundtrack *track)
{
    if (track->microphone)
        microphone_release(track->microphone, track->ring);
    *track = (struct soundtrack){0};
}
