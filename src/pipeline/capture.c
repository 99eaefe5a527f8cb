#include "pipeline/capture.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>

static const double retry_seconds = 0.5, readers_seconds = 0.2;

/* False once the slot is closed. */
static bool await_readers(struct capture *capture)
{
    struct source *source = capture->params.source;
    while (!readers_want_frames(capture->params.readers)) {
        if (source->suspend)
            source->suspend(source);
        watchdog_note_absence(&capture->watchdog, capture->params.readers->notice);
        if (slot_await_close(&capture->slot, clock_now() + readers_seconds))
            return false;
    }
    return !slot_await_close(&capture->slot, 0);
}

static void fall_short(struct capture *capture, const struct error *error)
{
    atomic_store(&capture->fell_short, true);
    outcome_note_failure(capture->params.outcome, error);
}

static void verify(struct capture *capture)
{
    struct source *source = capture->params.source;
    struct error error;
    if (source->verify && !source->verify(source, &error))
        fall_short(capture, &error);
}

/* Waits for a source that is away, and in a live run starts one again that has ended. */
static enum source_result read_next(struct capture *capture, struct frame **frame,
                                    struct error *error)
{
    struct source *source = capture->params.source;
    bool may_rewind = source->live && source->rewind;
    while (await_readers(capture)) {
        enum source_result result =
            watchdog_read(&capture->watchdog, source, &capture->pool, frame, error);
        if (result == SOURCE_END && may_rewind) {
            verify(capture);
            may_rewind = false; /* until it has given a frame */
            if (!source->rewind(source, error))
                return SOURCE_FAILED;
        } else if (result == SOURCE_AWAY) {
            capture->segment++;
            slot_await_close(&capture->slot, clock_now() + retry_seconds);
        } else if (result == SOURCE_FRAME && source->real_time &&
                   !pause_take_turn(capture->params.pause)) {
            frame_release(frame); /* read all the same, or old frames would wait in the driver */
        } else {
            return result;
        }
    }
    return SOURCE_END;
}

/* Waits until a frame that was there at once is due. Lost time is not made up with a burst. */
static void pace(struct capture *capture, struct frame *frame, double gap)
{
    capture->due = fmax(capture->due + gap, clock_now() - gap / 2);
    slot_await_close(&capture->slot, capture->due);
    frame->captured = clock_now() - frame->decode_ms * 1e-3;
}

/* Gives the frame its times. False if it lies past the limit. */
static bool place(struct capture *capture, struct frame *frame)
{
    const struct capture_params *params = &capture->params;
    const struct source *source = params->source;
    if (frame->duration == 0)
        frame->duration = 1 / source->rate;
    if (!source->origin.tick.numerator)
        frame->time = capture->time + capture->duration;
    if (!capture->started)
        capture->first_time = capture->time = frame->time;
    double gap = frame->time > capture->time ? frame->time - capture->time : capture->duration;
    bool within = !capture->started || params->seconds == 0 ||
                  frame->time + frame->duration / 2 <= capture->first_time + params->seconds;
    capture->started = true;
    capture->time = frame->time;
    capture->duration = frame->duration;
    if (params->live && source->stored)
        pace(capture, frame, gap);
    if (!source->real_time && pause_await_turn(params->pause))
        frame->captured = clock_now() - frame->decode_ms * 1e-3;
    if (params->live)
        frame->time = frame->captured;
    return within;
}

/* Whether the frame just read is another picture of a folder, or from another camera. */
static bool begins_segment(struct capture *capture)
{
    const struct source *source = capture->params.source;
    bool other_camera = strcmp(capture->node, source->node) != 0;
    memcpy(capture->node, source->node, sizeof capture->node);
    return other_camera || (source->origin.pictures && source->origin.file_count > 1);
}

static enum slot_result hand_on(struct capture *capture, struct frame *frame)
{
    if (frame->shape.format == PIXEL_MJPEG)
        return decoder_put(&capture->decoder, frame);
    decoder_finish(&capture->decoder);
    return slot_put(&capture->slot, frame);
}

static void *capture_frames(void *argument)
{
    struct capture *capture = argument;
    const struct capture_params *params = &capture->params;
    params->source->live = params->live;
    for (long sequence = 0; params->limit == 0 || sequence < params->limit; sequence++) {
        struct frame *frame;
        struct error error;
        enum source_result result = read_next(capture, &frame, &error);
        if (result == SOURCE_DAMAGED) {
            damage_note(&capture->damage, sequence, &error);
            capture->time += capture->duration;
            continue;
        }
        if (result == SOURCE_FAILED)
            fall_short(capture, &error);
        if (result != SOURCE_FRAME)
            break;
        frame->sequence = sequence;
        /* Many sources have room for alpha and leave it unused. */
        if (frame->shape.transparent)
            frame->shape.transparent = pixel_bits_find(frame->data, frame->bytes).all >> 24 != 255;
        frame->segment = capture->segment += begins_segment(capture);
        bool handed = place(capture, frame) && hand_on(capture, frame) != SLOT_CLOSED;
        frame_release(&frame);
        if (!handed)
            break;
    }
    if (!slot_await_close(&capture->slot, 0))
        verify(capture);
    decoder_finish(&capture->decoder);
    slot_close(&capture->slot);
    return NULL;
}

void capture_init(struct capture *capture, const struct capture_params *params)
{
    *capture = (struct capture){
        .params = *params,
        .pool.allocator = pinned_allocator(NULL),
        .damage = {.outcome = params->outcome, .live = params->live},
        .decoder = {.decoded = &capture->slot,
                    .damage = &capture->damage,
                    .outcome = params->outcome,
                    .pool.allocator = pinned_allocator(NULL)},
    };
    slot_init(&capture->slot, params->live ? SLOT_NEWEST : SLOT_EVERY);
    watchdog_init(&capture->watchdog, params->source, params->outcome);
}

bool capture_start(struct capture *capture, struct error *error)
{
    return thread_start(&capture->thread, "capture", capture_frames, capture, error);
}

void capture_move(struct capture *capture, const struct compute *compute)
{
    capture->pool.allocator.owner = capture->decoder.pool.allocator.owner = compute;
}

void capture_destroy(struct capture *capture)
{
    slot_destroy(&capture->slot);
    pool_clear(&capture->pool);
    pool_clear(&capture->decoder.pool);
}
