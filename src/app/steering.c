#include "app/steering.h"

#include "app/frames/warm.h"
#include "app/keys.h"
#include "app/notices.h"
#include "app/settings/presets.h"
#include "base/text.h"

static void on_built(void *context)
{
    stream_refresh(&((struct run *)context)->stream);
}

static void on_build_failure(void *context, const struct build_failure *failure)
{
    struct run *run = context;
    struct error told = failure->error;
    if (failure->side == SIDE_LEFT) {
        notices_tell(run, LOG_ERROR, told.text);
    } else if (!failure->from_user) {
        engines_note_failure(&run->engines, failure->compute, &told);
    } else if (failure->flowing && run->live) {
        text_append(told.text, sizeof told.text,
                    "; outputs wait until you change it or the filters");
        notices_tell(run, LOG_ERROR, told.text);
    } else {
        outcome_fail(&run->outcome, &told);
    }
}

static void on_reload(void *context, bool failed, const char *text)
{
    struct run *run = context;
    if (failed) {
        /* The window shows it for as long as it holds. */
        log_write(&run->options->log, LOG_ERROR, "%s", text);
        waiter_wake(&run->outcome.waiter);
    } else {
        notices_announce(run, text);
    }
}

bool steering_open(struct run *run, struct error *error)
{
    struct engines_params params = {
        .compute = {.device = run->options->device, .memory = run->options->memory},
        .builder = {.before_build = warm_in_child,
                    .on_ready = on_built,
                    .on_failure = on_build_failure,
                    .context = run},
        .source = run->source->shape,
        .live = run->live,
        .screen = &run->preview.screen,
        .tell = notices_relay,
        .outcome = &run->outcome,
    };
    if (run->live)
        reloader_init(&run->reloader, &(struct reloader_params){&run->engines, on_reload, run});
    return engines_open(&run->engines, &params, error);
}

static void request_left_side(struct run *run, struct engine *engine)
{
    struct chain left = run->has_pin ? run->pinned : chain_geometry(&run->chain);
    builder_request(&engine->builder, SIDE_LEFT, &left);
}

static void request_on(struct run *run, struct engine *engine)
{
    bool split = run->window && window_view(run->window)->on[VIEW_SPLIT];
    builder_request(&engine->builder, SIDE_MAIN, &run->chain);
    if (split)
        request_left_side(run, engine);
    run->engines.current = engine;
    run->stream.split = split;
    stream_refresh(&run->stream);
}

void steering_request(struct run *run)
{
    request_on(run, run->engines.current);
    struct error error;
    if (!reloader_follow(&run->reloader, &run->chain, &error))
        outcome_fail(&run->outcome, &error);
}

void steering_set_chain(struct run *run, const struct chain *chain)
{
    struct frame_shape shape = run->seen.shape;
    struct error error;
    if (!chain_reshape(chain, &shape, &error)) {
        notices_tell(run, LOG_ERROR, error.text);
        return;
    }
    run->chain = *chain;
    chain_update(&run->chain);
    steering_request(run);
    report_print_chain(&run->report, &run->chain);
    notices_flash(run, run->chain.count ? chain_title(&run->chain).text : "no filter");
}

/* `refusal` is NULL unless the change could not be made. */
static void follow_preset(struct run *run, const struct preset_change *change,
                          struct error *refusal)
{
    if (refusal) {
        text_append(refusal->text, sizeof refusal->text, " (the running chain stays)");
        notices_tell(run, LOG_ERROR, refusal->text);
        return;
    }
    if (change->switches)
        steering_set_chain(run, &change->chain);
    notices_announce(run, change->news.text);
}

void steering_choose_preset(struct run *run, int index)
{
    struct preset_change change = {.source = run->seen.shape};
    struct error error;
    follow_preset(run, &change,
                  presets_choose(run->options, index, &change, &error) ? NULL : &error);
}

static void reread_presets(struct run *run)
{
    struct preset_change change = {.source = run->seen.shape};
    struct error error;
    /* A signal that is meant for a call may reach every camfilter. */
    bool read = (run->live || run->source->origin.fleeting || run->source->endless ||
                 error_fail(&error, "SIGHUP does not change the conversion of a file")) &&
                presets_reread(run->options, &change, &error);
    follow_preset(run, &change, read ? NULL : &error);
}

static void split(struct run *run, bool on, const char *notice)
{
    window_switch(run->window, VIEW_SPLIT, on);
    /* The main chain is left alone: a denoiser would lose what it has learnt. */
    if (on)
        request_left_side(run, run->engines.current);
    run->stream.split = on;
    stream_refresh(&run->stream);
    notices_flash(run, notice);
}

void steering_toggle_split(struct run *run)
{
    bool on = !run->stream.split;
    split(run, on, on ? "drag to move the line" : "split view off");
}

void steering_toggle_pin(struct run *run)
{
    run->has_pin = !(run->has_pin && run->stream.split && chain_equal(&run->pinned, &run->chain));
    run->pinned = run->chain;
    split(run, true,
          run->has_pin ? "pinned on the left; choose a filter to compare it with" : "unpinned");
}

void steering_next_device(struct run *run)
{
    notices_flash(run, "looking for the next OpenCL device");
    engines_seek(&run->engines, &run->chain);
}

void steering_update(struct run *run)
{
    if (waiter_take_reread(&run->outcome.waiter))
        reread_presets(run);
    if (chain_update(&run->chain))
        steering_request(run);
    struct engine *next = engines_update(&run->engines, &run->chain);
    if (!next)
        return;
    request_on(run, next);
    if (run->window)
        steering_anticipate(run);
    char text[DEVICE_TEXT + 32];
    snprintf(text, sizeof text, "filtering on %s", next->compute.device.name);
    notices_announce(run, text);
}

void steering_anticipate(struct run *run)
{
    struct chain filters = keys_filters();
    builder_anticipate(&run->engines.current->builder, &filters);
}
