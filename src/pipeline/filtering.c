#include "pipeline/filtering.h"

#include "base/clock.h"
#include "base/text.h"
#include "sink/placeholder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* After this long without a frame, a change is shown on the last one. */
static const double still_seconds = 0.15;
static const double repeat_seconds = 5, device_wait_seconds = 0.02;

enum state { RUNNING, BUILDING, FAILED, NO_DEVICE, HIDDEN };

enum occasion {
    NEW_FRAME,
    PAUSED_FRAME, /* the held frame of a paused live run, whose outputs change with the preview */
    OLD_FRAME,    /* the held frame, which the outputs have had */
};

static bool is_live(const struct filtering *filtering)
{
    return filtering->params.capture->params.live;
}

static bool is_paused(const struct filtering *filtering)
{
    return pause_is_on(filtering->params.capture->params.pause);
}

static struct outcome *outcome_of(const struct filtering *filtering)
{
    return filtering->params.capture->params.outcome;
}

/* Takes the newest chains, on the current device as soon as that has one. */
static enum state take_chains(struct filtering *filtering, bool wait)
{
    struct engine *engine = filtering->params.engines->current;
    struct built_chain **chains = filtering->chains, *first = NULL;
    bool moves = engine != filtering->engine;
    enum build_state build =
        builder_take(&engine->builder, SIDE_MAIN, moves ? &first : &chains[SIDE_MAIN], wait);
    if (first) {
        for (enum side side = 0; side < SIDES; side++)
            built_chain_free(&chains[side]);
        chains[SIDE_MAIN] = first;
        filtering->engine = engine;
        capture_move(filtering->params.capture, &engine->compute);
    }
    if (!filtering->engine || filtering->engine->failed)
        return NO_DEVICE;
    if (filtering->split)
        builder_take(&filtering->engine->builder, SIDE_LEFT, &chains[SIDE_LEFT], false);
    if (filtering->hidden)
        return HIDDEN;
    return build == BUILD_FAILED                                 ? FAILED
           : build == BUILD_READY && engine == filtering->engine ? RUNNING
                                                                 : BUILDING;
}

static bool is_over(const struct filtering *filtering)
{
    const struct delivery *delivery = filtering->params.delivery;
    return outcome_of(filtering)->ending || filtering->params.engines->exhausted ||
           delivery->unwanted ||
           (delivery->params.frames > 0 && delivery->delivered >= delivery->params.frames);
}

/* False if the run ends first. Where a device fails, the next one may take over. */
static bool await_chain(struct filtering *filtering)
{
    while (!is_over(filtering)) {
        enum state state = take_chains(filtering, true);
        if (state == RUNNING || state == HIDDEN)
            return true;
        clock_sleep_until(clock_now() + device_wait_seconds);
    }
    return false;
}

static void record_timing(struct filtering *filtering, const struct frame *frame,
                          const struct processor_job *job, bool repeated)
{
    struct delivery *delivery = filtering->params.delivery;
    struct timing timing = {
        .sequence = frame->sequence,
        .captured = frame->captured,
        .width = frame->shape.width,
        .height = frame->shape.height,
        .device = filtering->engine->compute.device.name,
        .filters = job->chain->text,
        .title = job->chain->title,
        .filter_count = job->chain->chain.count,
        .ms = {[STAGE_DECODE] = frame->decode_ms,
               [STAGE_UPLOAD] = job->times.upload_ms,
               [STAGE_FILTER] = job->times.filter_ms,
               [STAGE_DOWNLOAD] = job->times.download_ms,
               [STAGE_TOTAL] = clock_ms_since(frame->captured)},
        .budget_ms = frame->duration * 1e3,
        .repeated = repeated,
    };
    memcpy(timing.each_ms, job->times.each_ms, sizeof timing.each_ms);
    if (!repeated) {
        timing.dropped = frame->sequence - filtering->next_sequence + delivery->undelivered;
        delivery->undelivered = 0;
    }
    report_filtered(filtering->params.report, &timing);
}

/* The labels are those of the chains that have run, which during a build are not the new ones. */
static void show(struct filtering *filtering, const struct processor_job *jobs, int sides)
{
    const struct processor_job *right = &jobs[SIDE_MAIN], *left = &jobs[SIDE_LEFT];
    struct preview_pair pair = {.frames[SIDE_MAIN] = right->results[right->count - 1]};
    if (sides == SIDES) {
        struct chain unfiltered = chain_geometry(&right->chain->chain);
        pair.frames[SIDE_LEFT] = left->results[0];
        text_append(pair.labels[SIDE_MAIN], TEXT_BOX_BYTES, "%s", right->chain->title.text);
        text_append(pair.labels[SIDE_LEFT], TEXT_BOX_BYTES, "%s",
                    chain_equal(&left->chain->chain, &unfiltered) ? "original"
                                                                  : left->chain->title.text);
    }
    preview_put(filtering->params.preview, &pair);
    waiter_wake(&outcome_of(filtering)->waiter);
}

/* A left side that cannot take the frame is not shown. */
static int count_sides(const struct filtering *filtering, struct frame_shape shape)
{
    const struct built_chain *left = filtering->chains[SIDE_LEFT];
    struct error ignored;
    return filtering->split && left && chain_reshape(&left->chain, &shape, &ignored) ? SIDES : 1;
}

/* Fails only if the device does. */
static bool run_frame(struct filtering *filtering, struct frame *input, enum state state,
                      enum occasion occasion, struct error *error)
{
    const struct filtering_params *params = &filtering->params;
    struct delivery *delivery = params->delivery;
    const struct frame_shape bgra = {.format = PIXEL_BGRA};
    struct processor_job jobs[SIDES] = {
        [SIDE_MAIN] = {.chain =
                           state == HIDDEN ? filtering->empty_chain : filtering->chains[SIDE_MAIN],
                       .count = delivery->count},
        [SIDE_LEFT] = {.chain = filtering->chains[SIDE_LEFT], .shapes = {bgra}, .count = 1},
    };
    struct processor_job *job = &jobs[SIDE_MAIN];
    memcpy(job->shapes, delivery->shapes, sizeof delivery->shapes);
    /* With no outputs and no preview the frames still come back, so that their times are real. */
    bool previewing = filtering->previewing;
    if (previewing || delivery->count == 0 || recorder_needs_frames(params->recorder))
        job->shapes[job->count++] = bgra;
    int sides = previewing && state != HIDDEN ? count_sides(filtering, input->shape) : 1;

    filtering->busy_since = clock_now();
    bool done = processor_run(&filtering->engine->processor, input, jobs, sides, error);
    filtering->busy_since = 0;
    if (!done)
        return false;

    if (state != HIDDEN)
        record_timing(filtering, input, job, occasion != NEW_FRAME);
    if (occasion == NEW_FRAME)
        filtering->next_sequence = input->sequence + 1;
    if (previewing)
        show(filtering, jobs, sides);
    bool as_requested = state == RUNNING || state == HIDDEN;
    /* A snapshot that was asked for during this frame may be meant for a newer chain. */
    if (as_requested && job->count > delivery->count && !filtering->outdated) {
        filtering->result = frame_retain(job->results[delivery->count]);
        recorder_offer(params->recorder, filtering->result, false);
    }
    if (as_requested && occasion != OLD_FRAME) {
        delivery_hand_out(delivery, job->results, input->shape.transparent);
        filtering->repeat_until = clock_now() + repeat_seconds;
    } else if (occasion == NEW_FRAME) {
        delivery_withhold(delivery);
    }
    for (int side = 0; side < sides; side++)
        processor_job_release(&jobs[side]);
    return true;
}

/* The placeholder in the size of the filtered picture, with the times of the frame it replaces. */
static struct frame *make_placeholder(struct filtering *filtering, struct frame_shape filtered,
                                      struct error *error)
{
    struct frame_shape shape = {.format = PIXEL_YUYV,
                                .width = filtered.width,
                                .height = filtered.height,
                                .pixel_aspect = filtered.pixel_aspect};
    if (!filtering->placeholder || !frame_shape_equal(shape, filtering->placeholder_shape)) {
        free(filtering->placeholder);
        filtering->placeholder = placeholder_draw(shape, error);
        filtering->placeholder_shape = shape;
    }
    struct frame drawn = {.shape = shape, .data = filtering->placeholder};
    frame_inherit(&drawn, filtering->held);
    return drawn.data ? pool_copy(&filtering->engine->processor.results, &drawn, error) : NULL;
}

static struct frame *make_input(struct filtering *filtering, enum state state,
                                struct frame_shape filtered, enum occasion occasion,
                                struct error *error)
{
    struct engine *engine = filtering->engine;
    struct frame *held = filtering->held;
    /* Others may be reading a frame that has been through before, so that is copied. */
    struct frame *input = state == HIDDEN ? make_placeholder(filtering, filtered, error)
                          : occasion == NEW_FRAME && held->owner == &engine->compute
                              ? frame_retain(held)
                              : pool_copy(&engine->processor.results, held, error);
    if (input && occasion != NEW_FRAME) {
        input->captured = clock_now();
        input->decode_ms = 0;
        input->time = is_live(filtering) ? input->captured : input->time;
    }
    return input;
}

/* One picture that the chain cannot take does not stop a folder. */
static bool skip_picture(struct filtering *filtering, const struct error *reason)
{
    struct capture *capture = filtering->params.capture;
    const char *file = filtering->held->file;
    if (!file || capture->params.source->origin.file_count < 2)
        return false;
    if (file != filtering->skipped) /* a live run shows each picture in several frames */
        log_write(outcome_of(filtering)->log, LOG_ERROR, "skipping '%s': %s", file, reason->text);
    filtering->skipped = file;
    capture->fell_short = true;
    return true;
}

static void repeat_last_frames(struct filtering *filtering, enum state state)
{
    struct delivery *delivery = filtering->params.delivery;
    if (state == FAILED || (filtering->hidden && state != HIDDEN) ||
        clock_now() > filtering->repeat_until)
        delivery_forget_last_frames(delivery);
    delivery_repeat(delivery);
}

static bool filter_held_frame(struct filtering *filtering, enum occasion occasion,
                              struct error *error)
{
    bool live = is_live(filtering);
    while (live || await_chain(filtering)) {
        filtering->outdated = false;
        frame_release(&filtering->result);
        enum state state = take_chains(filtering, false);
        if (!live && state != RUNNING)
            continue;
        if (state != RUNNING && state != HIDDEN && occasion == NEW_FRAME)
            repeat_last_frames(filtering, state);
        if (state == NO_DEVICE)
            return true;
        struct frame_shape filtered = filtering->held->shape;
        if (!chain_reshape(&filtering->chains[SIDE_MAIN]->chain, &filtered, error))
            return skip_picture(filtering, error);
        filtering->skipped = NULL;

        struct frame *input = make_input(filtering, state, filtered, occasion, error);
        bool done = input && run_frame(filtering, input, state, occasion, error);
        frame_release(&input);
        if (!done)
            engines_note_failure(filtering->params.engines, &filtering->engine->compute, error);
        if (done || live)
            break;
    }
    return true;
}

/* A recording is timed by the clock, so it needs frames during a pause too. */
static void offer_held_result(struct filtering *filtering, bool paused)
{
    struct recorder *recorder = filtering->params.recorder;
    if (!filtering->result || filtering->outdated || !recorder_needs_frames(recorder))
        return;
    struct error ignored; /* the recording does without one frame */
    struct frame *copy =
        paused && is_live(filtering)
            ? pool_copy(&filtering->engine->processor.results, filtering->result, &ignored)
            : NULL;
    if (copy)
        copy->time = clock_now();
    recorder_offer(recorder, copy ? copy : filtering->result, !copy);
    frame_release(&copy);
}

/* What there is to do for the held frame while no other comes. Sets when to call it again. */
static bool serve_held_frame(struct filtering *filtering, double *again, struct error *error)
{
    bool paused = is_paused(filtering), live = is_live(filtering), done = true;
    bool refilters = filtering->outdated ? paused || filtering->previewing
                                         : paused && !filtering->result &&
                                               recorder_needs_frames(filtering->params.recorder);
    double due = paused ? 0 : filtering->held_since + still_seconds;
    *again = refilters && clock_now() < due ? due : INFINITY;
    if (refilters && clock_now() >= due) {
        bool has_outputs =
            paused && live && filtering->outdated && filtering->params.delivery->count > 0;
        done = filter_held_frame(filtering, has_outputs ? PAUSED_FRAME : OLD_FRAME, error);
    }
    if (filtering->previewing || paused)
        offer_held_result(filtering, paused);
    if (!paused || !live ||
        (filtering->params.delivery->count == 0 &&
         !recorder_needs_frames(filtering->params.recorder)))
        return done;
    enum state state = take_chains(filtering, false);
    if (state == RUNNING || state == HIDDEN)
        filtering->repeat_until = clock_now() + repeat_seconds;
    repeat_last_frames(filtering, state);
    *again = clock_now() + still_seconds;
    return done;
}

/* Conversions are built at their first use, which must not hold up a camera's frames. */
static void warm_up(struct filtering *filtering)
{
    const struct filtering_params *params = &filtering->params;
    struct frame_shape shapes[DELIVERY_MAX_OUTPUTS];
    for (int i = 0; i < params->delivery->count; i++) {
        shapes[i] = params->delivery->shapes[i];
        shapes[i].width |= params->delivery->outputs[i].sink->keeps_size;
    }
    struct error error;
    if (!processor_warm_up(&filtering->engine->processor, params->capture->params.source->shape,
                           shapes, params->delivery->count, &error))
        engines_note_failure(params->engines, &filtering->engine->compute, &error);
}

static bool filter_frames(struct filtering *filtering, struct error *error)
{
    const struct filtering_params *params = &filtering->params;
    filtering->empty_chain = built_chain_create(&(struct chain){0}, error);
    if (!filtering->empty_chain || !await_chain(filtering))
        return filtering->empty_chain != NULL;
    if (is_live(filtering))
        warm_up(filtering);
    if (!capture_start(params->capture, error))
        return false;

    for (double end = INFINITY, again = INFINITY; !is_over(filtering) && clock_now() < end;) {
        struct frame *frame;
        if (slot_take(&params->capture->slot, fmin(end, again), &frame) == SLOT_CLOSED)
            break;
        if (frame) {
            end = params->seconds > 0 ? fmin(end, frame->captured + params->seconds) : end;
            frame->shape = frame_shape_retagged(frame->shape, params->tags);
            frame_release(&filtering->held);
            filtering->held = frame;
            filtering->held_since = clock_now();
        }
        if ((frame && !filter_held_frame(filtering, NEW_FRAME, error)) ||
            (filtering->held && !serve_held_frame(filtering, &again, error)))
            return false;
        if (!is_live(filtering) && !filtering->previewing)
            frame_release(&filtering->held);
    }
    return true;
}

static void *work(void *argument)
{
    struct filtering *filtering = argument;
    struct outcome *outcome = outcome_of(filtering);
    struct error error;
    if (!filter_frames(filtering, &error))
        outcome_note_failure(outcome, &error);
    if (filtering->params.capture->fell_short)
        atomic_compare_exchange_strong(&outcome->status, &(int){EXIT_DONE}, EXIT_FAILED);
    filtering_close(filtering);
    outcome_let_go(outcome);
    return NULL;
}

bool filtering_start(struct filtering *filtering, struct error *error)
{
    return thread_start(&filtering->thread, "filter", work, filtering, error);
}

void filtering_destroy(struct filtering *filtering)
{
    frame_release(&filtering->held);
    frame_release(&filtering->result);
    for (enum side side = 0; side < SIDES; side++)
        built_chain_free(&filtering->chains[side]);
    built_chain_free(&filtering->empty_chain);
    free(filtering->placeholder);
}

void filtering_refresh(struct filtering *filtering)
{
    filtering->outdated = true;
    filtering_wake(filtering);
}

void filtering_wake(struct filtering *filtering)
{
    slot_nudge(&filtering->params.capture->slot);
}

void filtering_close(struct filtering *filtering)
{
    struct capture *capture = filtering->params.capture;
    slot_close(&capture->slot);
    pause_set(capture->params.pause, false);
    watchdog_interrupt(&capture->watchdog, true);
    delivery_close(filtering->params.delivery);
}
