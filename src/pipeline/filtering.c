#include "pipeline/filtering.h"

#include "base/clock.h"
#include "pipeline/frame_pass.h"

#include <math.h>
#include <stdlib.h>

/* After this long without a frame, a change is shown on the last one. */
static const double still_seconds = 0.15;
static const double device_wait_seconds = 0.02;

static bool is_paused(const struct filtering *filtering)
{
    return pause_is_on(filtering->params.capture->params.pause);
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
        if (is_as_requested(take_chains(filtering, true)))
            return true;
        clock_sleep_until(clock_now() + device_wait_seconds);
    }
    return false;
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

/* Frames from before a change may bridge a build, but nothing else. */
static void repeat_last_frames(struct filtering *filtering, enum state state)
{
    struct delivery *delivery = filtering->params.delivery;
    bool behind = filtering->outputs_behind || filtering->outdated;
    bool unwanted = (filtering->hidden && behind) ||
                    (filtering->room_is_unwanted && filtering->outputs_show_room);
    if (state == FAILED || unwanted || clock_now() > filtering->repeat_until)
        delivery_forget_last_frames(delivery);
    else if (is_as_requested(state) && !behind)
        filtering->repeat_until = clock_now() + REPEAT_SECONDS;
    delivery_repeat(delivery);
}

static bool filter_held_frame(struct filtering *filtering, enum occasion occasion,
                              struct error *error)
{
    bool live = is_live(filtering);
    while (live || await_chain(filtering)) {
        filtering->outputs_behind |= atomic_exchange(&filtering->outdated, false);
        frame_release(&filtering->result);
        frame_release(&filtering->snapshot);
        enum state state = take_chains(filtering, false);
        if (!live && state != RUNNING)
            continue;
        if (!is_as_requested(state) && occasion == NEW_FRAME)
            repeat_last_frames(filtering, state);
        if (state == NO_DEVICE)
            return true;
        struct frame_shape filtered = filtering->held->shape;
        if (!chain_reshape(&filtering->chains[SIDE_MAIN]->chain, &filtered, error))
            return skip_picture(filtering, error);
        filtering->skipped = NULL;

        bool done = frame_pass_run(filtering, state, occasion, filtered, error);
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
    recorder_offer(recorder, filtering->snapshot, copy);
    frame_release(&copy);
}

/* A paused live run keeps its outputs and its recording going. */
static bool serve_pause(struct filtering *filtering, double *again, struct error *error)
{
    const struct filtering_params *params = &filtering->params;
    bool has_outputs = is_live(filtering) && params->delivery->count > 0, done = true;
    bool records = recorder_needs_frames(params->recorder);
    bool can_run = is_as_requested(take_chains(filtering, false));
    if (has_outputs && (filtering->outdated || (filtering->outputs_behind && can_run)))
        done = filter_held_frame(filtering, PAUSED_FRAME, error);
    else if (filtering->outdated || (records && can_run && !filtering->result))
        done = filter_held_frame(filtering, OLD_FRAME, error);
    offer_held_result(filtering, true);
    if (has_outputs)
        repeat_last_frames(filtering, take_chains(filtering, false));
    *again =
        has_outputs || (records && is_live(filtering)) ? clock_now() + still_seconds : INFINITY;
    return done;
}

/* What there is to do for the held frame while no other comes. Sets when to call it again. */
static bool serve_held_frame(struct filtering *filtering, double *again, struct error *error)
{
    *again = INFINITY;
    if (is_paused(filtering))
        return serve_pause(filtering, again, error);
    if (!filtering->previewing)
        return true;
    double due = filtering->held_since + still_seconds;
    if (filtering->outdated && clock_now() < due)
        *again = due;
    else if (filtering->outdated && !filter_held_frame(filtering, OLD_FRAME, error))
        return false;
    offer_held_result(filtering, false);
    return true;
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
        delivery_take_changes(params->delivery);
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
    frame_release(&filtering->snapshot);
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
