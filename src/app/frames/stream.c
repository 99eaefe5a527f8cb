#include "app/frames/stream.h"

#include "app/frames/filtering.h"
#include "base/clock.h"

#include <math.h>

/* A reader that is blocked on its source is given this long before the run ends without it. */
static const double capture_grace_seconds = 0.1;
static const double device_wait_seconds = 0.1;

/* False if the run ends first. Where a device fails to build it, the next one may. */
static bool await_first_chain(struct stream *stream)
{
    while (!filtering_take_chain(stream, true))
        if (stream->params.engines->exhausted ||
            slot_await_close(&stream->capture.slot, clock_now() + device_wait_seconds))
            return false;
    return true;
}

static bool is_over(struct stream *stream, double end)
{
    const struct stream_params *params = &stream->params;
    return params->outcome->ending || params->engines->exhausted || stream->delivery.unwanted ||
           clock_now() >= end ||
           (params->frames > 0 && stream->delivery.delivered >= params->frames);
}

static bool filter_frames(struct stream *stream, struct error *error)
{
    const struct stream_params *params = &stream->params;
    if (!await_first_chain(stream))
        return true;
    if (!filtering_rehearse(stream, error) || !capture_start(&stream->capture, error))
        return false;

    for (double end = INFINITY, again = INFINITY; !is_over(stream, end);) {
        struct frame *input;
        if (slot_take(&stream->capture.slot, fmin(end, again), &input) == SLOT_CLOSED)
            break;
        if (input && params->live && params->seconds > 0 && isinf(end))
            end = input->captured + params->seconds;
        if ((input && !filtering_do_frame(stream, input, error)) ||
            !filtering_tend(stream, &again, error))
            return false;
    }
    return true;
}

static void close_slots(struct stream *stream)
{
    slot_close(&stream->capture.slot);
    pause_set(stream->params.pause, false);
    presence_interrupt(&stream->capture.presence, true);
    delivery_close(&stream->delivery);
}

static void *run_stream(void *argument)
{
    struct stream *stream = argument;
    struct error error;
    if (!filter_frames(stream, &error))
        outcome_note_failure(stream->params.outcome, &error);
    if (atomic_load(&stream->capture.fell_short))
        atomic_compare_exchange_strong(&stream->params.outcome->status, &(int){EXIT_DONE},
                                       EXIT_FAILED);
    close_slots(stream);
    outcome_let_go(stream->params.outcome);
    return NULL;
}

void stream_init(struct stream *stream, const struct stream_params *params)
{
    *stream = (struct stream){.params = *params};

    capture_init(&stream->capture, &(struct capture_params){
                                       .source = params->source,
                                       .compute = &params->engines->current->compute,
                                       .live = params->live,
                                       .limit = params->live ? 0 : params->frames,
                                       .seconds = params->live ? 0 : params->seconds,
                                       .demand = params->demand,
                                       .pause = params->pause,
                                       .outcome = params->outcome,
                                   });
}

bool stream_start(struct stream *stream, struct error *error)
{
    const struct stream_params *params = &stream->params;
    struct delivery_params delivery = {.sinks = params->sinks,
                                       .sink_count = params->sink_count,
                                       .live = params->live,
                                       .preview = params->preview != NULL,
                                       .frames = params->frames,
                                       .outcome = params->outcome};
    outcome_hold(params->outcome);
    return delivery_start(&stream->delivery, &delivery, error) &&
           thread_start(&stream->thread, "filter", run_stream, stream, error);
}

void stream_refresh(struct stream *stream)
{
    stream->outdated = true;
    stream_wake(stream);
}

void stream_wake(struct stream *stream)
{
    slot_nudge(&stream->capture.slot);
}

bool stream_stop(struct stream *stream, double deadline)
{
    close_slots(stream);
    bool outputs_ended = delivery_join(&stream->delivery, deadline);
    return thread_join(&stream->thread, deadline) && outputs_ended &&
           thread_join(&stream->capture.thread,
                       fmin(deadline, clock_now() + capture_grace_seconds));
}

void stream_destroy(struct stream *stream)
{
    frame_release(&stream->held);
    frame_release(&stream->offered);
    delivery_destroy(&stream->delivery);
    for (enum side side = 0; side < SIDES; side++)
        built_chain_free(&stream->chains[side]);
    capture_destroy(&stream->capture);
}
