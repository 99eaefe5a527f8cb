#include "app/capture.h"

#include "base/clock.h"

#include <math.h>

static const double retry_seconds = 0.25, demand_seconds = 0.1;

/* False once the slot is closed. */
static bool await_demand(struct capture *capture)
{
    struct source *source = capture->params.source;
    while (!demand_is_there(capture->params.demand)) {
        if (source->rest)
            source->rest(source);
        presence_note_absence(&capture->presence, capture->params.demand->notice);
        if (slot_await_close(&capture->slot, clock_now() + demand_seconds))
            return false;
    }
    return !slot_await_close(&capture->slot, 0);
}

/* Waits for a source that is away. */
static enum source_result read_next(struct capture *capture, struct frame **frame,
                                    struct error *error)
{
    while (await_demand(capture)) {
        enum source_result result =
            presence_read(&capture->presence, capture->params.source, &capture->pool, frame, error);
        if (result != SOURCE_AWAY)
            return result;
        slot_await_close(&capture->slot, clock_now() + retry_seconds);
    }
    return SOURCE_END;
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
    struct source *source = params->source;
    double due = clock_now();
    for (long sequence = 0; params->limit == 0 || sequence < params->limit; sequence++) {
        struct frame *frame;
        struct error error;
        enum source_result result = read_next(capture, &frame, &error);
        if (result == SOURCE_DAMAGED) {
            damage_note(&capture->damage, sequence, &error);
            continue;
        }
        if (result == SOURCE_FAILED)
            outcome_note_failure(params->outcome, &error);
        if (result != SOURCE_FRAME)
            break;
        frame->sequence = sequence;
        double captured = frame->captured;
        enum slot_result handed = hand_on(capture, frame);
        frame_release(&frame);
        if (handed == SLOT_CLOSED)
            break;
        if (params->live && source->stored) {
            /* Time that was lost is not made up with a burst. */
            due = fmax(due, captured - 0.5 / source->rate) + 1 / source->rate;
            clock_sleep_until(due);
        }
    }
    decoder_finish(&capture->decoder);
    slot_close(&capture->slot);
    return NULL;
}

void capture_init(struct capture *capture, const struct capture_params *params)
{
    *capture = (struct capture){
        .params = *params,
        .pool.allocator = params->allocator,
        .damage = {.outcome = params->outcome, .live = params->live},
        .decoder = {.decoded = &capture->slot,
                    .damage = &capture->damage,
                    .outcome = params->outcome,
                    .pool.allocator = params->allocator},
    };
    slot_init(&capture->slot, params->live ? SLOT_NEWEST : SLOT_EVERY);
    presence_init(&capture->presence, params->source, params->outcome);
}

bool capture_start(struct capture *capture, struct error *error)
{
    return thread_start(&capture->thread, "capture", capture_frames, capture, error);
}

void capture_destroy(struct capture *capture)
{
    slot_destroy(&capture->slot);
    pool_clear(&capture->pool);
    pool_clear(&capture->decoder.pool);
}
