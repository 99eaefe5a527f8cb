#include "app/frames/filtering.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* After this long without a frame, a change is shown on the last one. */
static const double still_seconds = 0.15;

static void record(struct stream *stream, const struct frame *frame, struct stage_times times,
                   bool repeated)
{
    struct timing timing = {
        .sequence = frame->sequence,
        .captured = frame->captured,
        .width = frame->shape.width,
        .height = frame->shape.height,
        .device = stream->engine->compute.device.name,
        .chain = stream->chains[SIDE_MAIN]->chain,
        .ms = {[STAGE_DECODE] = frame->decode_ms,
               [STAGE_UPLOAD] = times.upload_ms,
               [STAGE_FILTER] = times.filter_ms,
               [STAGE_DOWNLOAD] = times.download_ms,
               [STAGE_TOTAL] = clock_ms_since(frame->captured)},
        .budget_ms = frame->duration * 1e3,
        .repeated = repeated,
    };
    memcpy(timing.each_ms, times.each_ms, sizeof times.each_ms);
    if (!repeated) {
        timing.dropped = frame->sequence - stream->next_sequence + stream->delivery.undelivered;
        stream->next_sequence = frame->sequence + 1;
        stream->delivery.undelivered = 0;
    }
    report_filtered(stream->params.report, &timing);
}

bool filtering_take_chain(struct stream *stream, bool wait)
{
    struct engine *engine = stream->params.engines->current;
    if (engine == stream->engine)
        return builder_take(&engine->builder, SIDE_MAIN, &stream->chains[SIDE_MAIN], wait);
    struct built_chain *first = NULL;
    bool as_requested = builder_take(&engine->builder, SIDE_MAIN, &first, wait);
    if (!first)
        return false;
    for (enum side side = 0; side < SIDES; side++)
        built_chain_free(&stream->chains[side]);
    stream->chains[SIDE_MAIN] = first;
    stream->engine = engine;
    capture_move(&stream->capture, &engine->compute);
    return as_requested;
}

/* NULL if the view is not split, or not yet. A chain that cannot take the frame shows nothing. */
static struct frame *filter_left_side(struct stream *stream, struct frame *input)
{
    struct engine *engine = stream->engine;
    if (!stream->split)
        return NULL;
    builder_take(&engine->builder, SIDE_LEFT, &stream->chains[SIDE_LEFT], false);
    struct stage_times times;
    struct error unheeded;
    return stream->chains[SIDE_LEFT]
               ? processor_run(&engine->processors[SIDE_LEFT], stream->chains[SIDE_LEFT], input,
                               &times, &unheeded)
               : NULL;
}

/* By the chains that have run, which during a build are not those that were asked for. */
static void label_sides(const struct stream *stream, struct preview_pair *pair)
{
    const struct chain *right = &stream->chains[SIDE_MAIN]->chain;
    const struct chain *left = &stream->chains[SIDE_LEFT]->chain;
    struct chain unfiltered = chain_geometry(right);
    text_append(pair->labels[SIDE_MAIN], PANEL_TEXT, "%s", chain_title(right).text);
    text_append(pair->labels[SIDE_LEFT], PANEL_TEXT, "%s",
                chain_equal(left, &unfiltered) ? "original" : chain_title(left).text);
}

static void show(struct stream *stream, struct frame *input, struct frame *result,
                 bool as_requested)
{
    const struct stream_params *params = &stream->params;
    struct preview_pair pair = {
        .frames = {[SIDE_MAIN] = result, [SIDE_LEFT] = filter_left_side(stream, input)}};
    if (pair.frames[SIDE_LEFT])
        label_sides(stream, &pair);
    preview_put(params->preview, &pair);
    waiter_wake(&params->outcome->waiter);
    frame_release(&pair.frames[SIDE_LEFT]);
    /* A snapshot that was asked for during this frame may be meant for a newer chain. */
    if (as_requested && !stream->outdated) {
        stream->offered = frame_retain(result);
        album_offer(params->album, result, &stream->chains[SIDE_MAIN]->chain);
    }
}

enum occasion {
    NEW_FRAME,
    FROZEN_FRAME, /* a paused live run's: its outputs change with the preview */
    OLD_FRAME,    /* the outputs have had it */
};

/* The preview may show a chain that is being replaced, but outputs get only the one asked for. */
static bool pass_on(struct stream *stream, struct frame *input, enum occasion occasion,
                    bool as_requested, struct error *error)
{
    struct delivery *delivery = &stream->delivery;
    struct stage_times times;
    struct frame *results[COUNT_OF(delivery->shapes)];
    if (!processor_run_for(&stream->engine->processors[SIDE_MAIN], stream->chains[SIDE_MAIN], input,
                           delivery->shapes, delivery->shape_count, results, &times, error))
        return false;
    record(stream, input, times, occasion != NEW_FRAME);
    if (stream->params.preview)
        show(stream, input, results[delivery->output_count], as_requested);
    if (occasion == NEW_FRAME && !as_requested)
        delivery_withhold(delivery);
    else if (occasion != OLD_FRAME && as_requested)
        delivery_hand_out(delivery, results);
    for (int i = 0; i < delivery->shape_count; i++)
        frame_release(&results[i]);
    return true;
}

/* One picture that the chain cannot take does not stop a folder. */
static bool skip_picture(struct stream *stream, const struct frame *frame,
                         const struct error *reason)
{
    if (!frame->file || stream->params.source->origin.file_count < 2)
        return false;
    if (frame->file != stream->skipped) /* a live run shows each picture in several frames */
        log_write(stream->params.outcome->log, LOG_ERROR, "skipping '%s': %s", frame->file,
                  reason->text);
    stream->skipped = frame->file;
    atomic_store(&stream->capture.fell_short, true);
    return true;
}

/* True if the run goes on, which it does unless no other device can take over. */
static bool survive_device(struct stream *stream, const struct error *failure)
{
    engines_note_failure(stream->params.engines, &stream->engine->compute, failure);
    return true;
}

/* A conversion may lose no frame, so it waits for the next device and its chain. */
static bool await_next_device(struct stream *stream)
{
    while (!stream->params.outcome->ending && !stream->params.engines->exhausted) {
        if (filtering_take_chain(stream, true) && !stream->engine->failed)
            return true;
        clock_sleep_until(clock_now() + 0.01);
    }
    return false;
}

static bool filter_frame(struct stream *stream, struct frame *frame, enum occasion occasion,
                         struct error *error)
{
    stream->outdated = false;
    frame_release(&stream->offered);
    bool as_requested = filtering_take_chain(stream, !stream->params.live);
    if (!as_requested)
        delivery_thaw(&stream->delivery);
    struct engine *engine = stream->engine;
    struct frame_shape shape = frame->shape;
    if (!chain_reshape(&stream->chains[SIDE_MAIN]->chain, &shape, error))
        return skip_picture(stream, frame, error);
    stream->skipped = NULL;
    if (engine->failed)
        return true;

    /* Others may be reading a frame that has been through before. */
    struct frame *input = occasion == NEW_FRAME && frame->owner == &engine->compute
                              ? frame_retain(frame)
                              : pool_copy(&engine->processors[SIDE_MAIN].results, frame, error);
    if (input && occasion != NEW_FRAME) {
        input->captured = clock_now();
        input->decode_ms = 0;
        input->time = stream->params.live ? input->captured : input->time;
    }
    bool done = input && pass_on(stream, input, occasion, as_requested, error);
    frame_release(&input);
    return done || survive_device(stream, error);
}

bool filtering_do_frame(struct stream *stream, struct frame *frame, struct error *error)
{
    frame_release(&stream->held);
    frame->shape = frame_shape_retagged(frame->shape, stream->params.tags);
    stream->held_since = clock_now();
    if (stream->params.preview)
        stream->held = frame_retain(frame);
    bool done = filter_frame(stream, frame, NEW_FRAME, error);
    while (done && !stream->params.live && stream->engine->failed && await_next_device(stream))
        done = filter_frame(stream, frame, NEW_FRAME, error);
    frame_release(&frame);
    return done;
}

/* A recording is timed by the clock, so it needs frames during a pause too. False if none does. */
static bool prolong_recording(struct stream *stream)
{
    if (!stream->params.live || !stream->offered || !album_is_recording(stream->params.album))
        return false;
    struct error unheeded; /* the recording does without one frame */
    struct frame *copy =
        pool_copy(&stream->engine->processors[SIDE_MAIN].results, stream->offered, &unheeded);
    if (copy) {
        copy->time = clock_now();
        album_offer(stream->params.album, copy, &stream->chains[SIDE_MAIN]->chain);
    }
    frame_release(&copy);
    return true;
}

bool filtering_tend(struct stream *stream, double *again, struct error *error)
{
    bool paused = pause_is_on(stream->params.pause), done = true;
    double due = paused ? 0 : stream->held_since + still_seconds;
    if (stream->held && stream->outdated && clock_now() >= due) {
        bool frozen = paused && stream->params.live && stream->delivery.output_count > 0;
        done = filter_frame(stream, stream->held, frozen ? FROZEN_FRAME : OLD_FRAME, error);
    }
    *again = stream->held && stream->outdated ? due : INFINITY;
    bool recorded = paused && prolong_recording(stream);
    if (paused && (delivery_repeat(&stream->delivery) || recorded))
        *again = fmin(*again, clock_now() + still_seconds);
    return done;
}

bool filtering_rehearse(struct stream *stream, struct error *error)
{
    const struct delivery *delivery = &stream->delivery;
    return !stream->params.live ||
           processor_rehearse(&stream->engine->processors[SIDE_MAIN],
                              &stream->chains[SIDE_MAIN]->chain, stream->params.source->shape,
                              delivery->shapes, delivery->shape_count, error) ||
           survive_device(stream, error);
}
