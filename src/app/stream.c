#include "app/stream.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "compute/pinned.h"

#include <math.h>
#include <string.h>

/* A reader that is blocked on its source is given this long before the run ends without it. */
static const double capture_grace_seconds = 0.1;

static void record(struct stream *stream, const struct frame *frame, struct stage_times times)
{
    struct timing timing = {
        .sequence = frame->sequence,
        .captured = frame->captured,
        .width = frame->shape.width,
        .height = frame->shape.height,
        .chain = stream->chain->chain,
        .ms = {[STAGE_DECODE] = frame->decode_ms,
               [STAGE_UPLOAD] = times.upload_ms,
               [STAGE_FILTER] = times.filter_ms,
               [STAGE_DOWNLOAD] = times.download_ms,
               [STAGE_TOTAL] = clock_ms_since(frame->captured)},
        .dropped = frame->sequence - stream->next_sequence + stream->undelivered,
    };
    memcpy(timing.each_ms, times.each_ms, sizeof times.each_ms);
    stream->next_sequence = frame->sequence + 1;
    stream->undelivered = 0;
    report_filtered(stream->params.report, &timing);
}

/* The preview may show a chain that is being replaced, but outputs get only the one asked for. */
static void deliver(struct stream *stream, struct frame *const *results, bool as_requested)
{
    if (stream->params.preview) {
        slot_put(&stream->preview, results[stream->output_count]);
        waiter_wake(&stream->params.outcome->waiter);
        if (as_requested)
            album_offer(stream->params.album, results[stream->output_count], &stream->chain->chain);
    }
    bool lost = !as_requested && stream->output_count > 0;
    int closed = 0;
    for (int i = 0; as_requested && i < stream->output_count; i++) {
        enum slot_result result = slot_put(&stream->outputs[i].slot, results[i]);
        lost |= result == SLOT_DISPLACED;
        closed += result == SLOT_CLOSED;
        /* A fast output has all its frames before a slow one has. */
        if (result == SLOT_OK && ++stream->handed[i] == stream->params.frames)
            slot_close(&stream->outputs[i].slot);
    }
    /* The window outlasts outputs that have failed, but not those that have all they wanted. */
    bool failed = atomic_load(&stream->params.outcome->status) != EXIT_DONE;
    stream->unwanted =
        closed > 0 && closed == stream->output_count && !(failed && stream->params.preview);
    if (lost)
        stream->undelivered++;
    else
        atomic_fetch_add(&stream->delivered, 1);
}

/* One picture that the chain cannot take does not stop a folder. */
static bool skips_picture(struct stream *stream, const struct frame *frame)
{
    struct frame_shape shape = frame->shape;
    struct error reason;
    if (!frame->file || stream->params.source->origin.file_count < 2 ||
        chain_reshape(&stream->chain->chain, &shape, &reason))
        return false;
    log_write(stream->params.outcome->log, LOG_ERROR, "skipping '%s': %s", frame->file,
              reason.text);
    atomic_store(&stream->capture.fell_short, true);
    return true;
}

static bool filter_frame(struct stream *stream, struct frame **input, struct error *error)
{
    const struct stream_params *params = &stream->params;
    bool as_requested = builder_take(params->builder, &stream->chain, !params->live);
    struct stage_times times;
    struct frame *results[COUNT_OF(stream->shapes)];
    (*input)->shape = frame_shape_retagged((*input)->shape, params->tags);
    stream->processor.live = params->live;
    if (skips_picture(stream, *input)) {
        frame_release(input);
        return true;
    }
    bool done = processor_run_for(&stream->processor, stream->chain, *input, stream->shapes,
                                  stream->shape_count, results, &times, error);
    if (done)
        record(stream, *input, times);
    frame_release(input);
    if (!done)
        return false;
    deliver(stream, results, as_requested);
    for (int i = 0; i < stream->shape_count; i++) {
        if (stream->keeps_size[i])
            stream->shapes[i] = results[i]->shape;
        frame_release(&results[i]);
    }
    return true;
}

/* Conversions are built at their first use, which must not hold up a camera's first frames. */
static bool rehearse(struct stream *stream, struct error *error)
{
    struct frame_shape source = stream->params.source->shape;
    if (source.format == PIXEL_MJPEG)
        source.format = PIXEL_I422; /* as nearly all webcams send */
    return !stream->params.live || source.format == PIXEL_NONE ||
           processor_rehearse(&stream->processor, &stream->chain->chain, source, stream->shapes,
                              stream->shape_count, error);
}

static bool filter_frames(struct stream *stream, struct error *error)
{
    const struct stream_params *params = &stream->params;
    if (!builder_take(params->builder, &stream->chain, true))
        return true;
    if (!rehearse(stream, error) || !capture_start(&stream->capture, error))
        return false;

    double end = INFINITY;
    while (!atomic_load(&params->outcome->ending) && !stream->unwanted && clock_now() < end &&
           (params->frames == 0 || atomic_load(&stream->delivered) < params->frames)) {
        struct frame *input;
        if (slot_take(&stream->capture.slot, end, &input) != SLOT_OK)
            break;
        if (params->live && params->seconds > 0 && isinf(end))
            end = input->captured + params->seconds;
        if (!filter_frame(stream, &input, error))
            return false;
    }
    return true;
}

static void close_slots(struct stream *stream)
{
    slot_close(&stream->capture.slot);
    presence_interrupt(&stream->capture.presence, true);
    for (int i = 0; i < stream->output_count; i++)
        slot_close(&stream->outputs[i].slot);
}

static bool join_outputs(struct stream *stream, double deadline)
{
    bool joined = true;
    for (int i = 0; i < stream->output_count; i++)
        joined &= thread_join(&stream->outputs[i].thread,
                              stream->outputs[i].sink->on_disk ? INFINITY : deadline);
    return joined;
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

/* With no outputs and no preview the frames still come back, so that their times are real. */
static void choose_shapes(struct stream *stream)
{
    const struct stream_params *params = &stream->params;
    for (int i = 0; i < params->sink_count; i++) {
        stream->keeps_size[i] = params->sinks[i]->keeps_size;
        stream->shapes[stream->shape_count++] = params->sinks[i]->shape;
    }
    if (params->preview || params->sink_count == 0)
        stream->shapes[stream->shape_count++] = (struct frame_shape){.format = PIXEL_BGRA};
}

bool stream_start(struct stream *stream, const struct stream_params *params, struct error *error)
{
    *stream = (struct stream){.params = *params};
    outcome_hold(params->outcome);
    choose_shapes(stream);
    slot_init(&stream->preview, SLOT_NEWEST);
    capture_init(&stream->capture, &(struct capture_params){
                                       .source = params->source,
                                       .allocator = pinned_allocator(params->compute),
                                       .live = params->live,
                                       .limit = params->live ? 0 : params->frames,
                                       .seconds = params->live ? 0 : params->seconds,
                                       .demand = params->demand,
                                       .outcome = params->outcome,
                                   });
    for (int i = 0; i < params->sink_count; i++)
        if (!output_start(&stream->outputs[stream->output_count++], params->sinks[i], params->live,
                          params->outcome, error))
            return false;
    return processor_open(&stream->processor, params->compute, error) &&
           thread_start(&stream->thread, "filter", run_stream, stream, error);
}

bool stream_stop(struct stream *stream, double deadline)
{
    close_slots(stream);
    bool outputs_ended = join_outputs(stream, deadline);
    return thread_join(&stream->thread, deadline) && outputs_ended &&
           thread_join(&stream->capture.thread,
                       fmin(deadline, clock_now() + capture_grace_seconds));
}

void stream_destroy(struct stream *stream)
{
    slot_destroy(&stream->preview);
    for (int i = 0; i < stream->output_count; i++)
        output_destroy(&stream->outputs[i]);
    built_chain_free(&stream->chain);
    processor_close(&stream->processor);
    capture_destroy(&stream->capture);
}
