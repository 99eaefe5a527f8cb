#include "pipeline/frame_pass.h"

#include "base/clock.h"
#include "base/text.h"
#include "sink/placeholder.h"

#include <stdlib.h>
#include <string.h>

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
    for (int i = 0; i < timing.filter_count; i++)
        timing.measured[i] = job->chain->steps[i].parts[STEP_FILTER].measured;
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
    struct preview_pair pair = {.frames[SIDE_MAIN] =
                                    right->results[filtering->params.delivery->count]};
    if (sides == SIDES) {
        struct chain unfiltered = chain_geometry(&right->chain->chain);
        pair.frames[SIDE_LEFT] = left->results[0];
        pair.filter_ms[SIDE_MAIN] = right->times.filter_ms;
        pair.filter_ms[SIDE_LEFT] = left->times.filter_ms;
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

static bool run_frame(struct filtering *filtering, struct frame *input, enum state state,
                      enum occasion occasion, bool transparent, struct error *error)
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
    /* A snapshot keeps transparency, which the window and recordings do not have. */
    if (job->count > delivery->count && transparent)
        job->shapes[job->count++] = (struct frame_shape){.format = PIXEL_BGRA, .transparent = true};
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
    bool shows_room = state != HIDDEN && !chain_hides_room(&job->chain->chain);
    /* The room may have been asked to go while this frame was on the device. */
    bool as_requested = is_as_requested(state) && !(shows_room && filtering->room_is_unwanted);
    /* A snapshot that was asked for during this frame may be meant for a newer chain. */
    if (as_requested && job->count > delivery->count && !filtering->outdated) {
        filtering->result = frame_retain(job->results[delivery->count]);
        filtering->snapshot = frame_retain(job->results[job->count - 1]);
        recorder_offer(params->recorder, filtering->snapshot, filtering->result);
    }
    if (as_requested && occasion != OLD_FRAME) {
        delivery_hand_out(delivery, job->results, transparent);
        filtering->repeat_until = clock_now() + REPEAT_SECONDS;
        filtering->outputs_behind = false;
        filtering->outputs_show_room = shows_room;
    } else if (occasion == NEW_FRAME) {
        delivery_withhold(delivery);
    }
    for (int side = 0; side < sides; side++)
        processor_job_release(&jobs[side]);
    return true;
}

/* The placeholder in the size of the filtered picture, with the times of the frame it replaces. It
 * is in BGRA, for which no kernel has to be built. */
static struct frame *make_placeholder(struct filtering *filtering, struct frame_shape filtered,
                                      struct error *error)
{
    struct frame_shape shape = {.format = PIXEL_BGRA,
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

bool frame_pass_run(struct filtering *filtering, enum state state, enum occasion occasion,
                    struct frame_shape filtered, struct error *error)
{
    struct frame *input = make_input(filtering, state, filtered, occasion, error);
    bool done = input && run_frame(filtering, input, state, occasion,
                                   state != HIDDEN && filtered.transparent, error);
    frame_release(&input);
    return done;
}
