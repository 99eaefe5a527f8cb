#include "pipeline/pipeline.h"

#include "base/clock.h"

#include <math.h>

/* A reader that is blocked on its source is given this long before the run ends without it. */
static const double capture_grace_seconds = 0.1, builder_grace_seconds = 0.02;
enum { STUCK_SECONDS = 10 };

static void on_built(void *context)
{
    struct pipeline *pipeline = context;
    filtering_refresh(&pipeline->filtering);
    waiter_wake(&pipeline->params.outcome->waiter);
}

static void on_build_failure(void *context, const struct build_failure *failure)
{
    struct pipeline *pipeline = context;
    struct outcome *outcome = pipeline->params.outcome;
    if (failure->side == SIDE_LEFT)
        notices_tell(&outcome->notices, LOG_ERROR, "%s", failure->error.text);
    else if (!failure->from_user)
        engines_note_failure(&pipeline->engines, failure->compute, &failure->error);
    else if ((failure->flowing || pipeline->params.awaits_mending) && pipeline->params.live)
        notices_tell(&outcome->notices, LOG_ERROR,
                     "%s; outputs wait until you change it or the filters", failure->error.text);
    else
        outcome_fail(outcome, &failure->error);
}

bool pipeline_init(struct pipeline *pipeline, const struct pipeline_params *params,
                   struct error *error)
{
    pipeline->params = *params;
    pause_init(&pipeline->pause);
    preview_init(&pipeline->preview);
    recorder_init(&pipeline->recorder, &params->recording, &params->outcome->notices);
    file_watcher_init(&pipeline->file_watcher, &pipeline->engines, params->outcome);
    capture_init(&pipeline->capture, &(struct capture_params){
                                         .source = params->source,
                                         .live = params->live,
                                         .limit = params->live ? 0 : params->frames,
                                         .seconds = params->live ? 0 : params->seconds,
                                         .readers = &pipeline->readers,
                                         .pause = &pipeline->pause,
                                         .outcome = params->outcome,
                                     });
    pipeline->source = pipeline->capture.watchdog.view;
    pipeline->filtering.params = (struct filtering_params){
        .capture = &pipeline->capture,
        .engines = &pipeline->engines,
        .delivery = &pipeline->delivery,
        .preview = &pipeline->preview,
        .recorder = &pipeline->recorder,
        .report = &pipeline->report,
        .tags = params->tags,
        .seconds = params->live ? params->seconds : 0,
    };
    return !params->on_demand ||
           readers_open(&pipeline->readers, params->sinks, params->sink_count, error);
}

bool pipeline_open_device(struct pipeline *pipeline, struct error *error)
{
    const struct pipeline_params *params = &pipeline->params;
    struct engines_params engines = {
        .compute = params->compute,
        .builder = {.live = params->live,
                    .on_ready = on_built,
                    .on_failure = on_build_failure,
                    .context = pipeline},
        .source = params->source->shape,
        .screen = params->has_window ? &pipeline->preview.screen : NULL,
        .outcome = params->outcome,
    };
    return engines_open(&pipeline->engines, &engines, error);
}

bool pipeline_start(struct pipeline *pipeline, struct error *error)
{
    const struct pipeline_params *params = &pipeline->params;
    struct delivery_params delivery = {.sinks = params->sinks,
                                       .names = params->sink_names,
                                       .sink_count = params->sink_count,
                                       .live = params->live,
                                       .outlasts_failures = pipeline->filtering.previewing,
                                       .frames = params->frames,
                                       .outcome = params->outcome};
    outcome_hold(params->outcome);
    return delivery_start(&pipeline->delivery, &delivery, error) &&
           filtering_start(&pipeline->filtering, error);
}

bool pipeline_stop(struct pipeline *pipeline, double deadline)
{
    engines_stop(&pipeline->engines, 0);
    filtering_close(&pipeline->filtering);
    bool stopped = delivery_join(&pipeline->delivery, deadline);
    stopped &=
        thread_join(&pipeline->filtering.thread, deadline) &&
        thread_join(&pipeline->capture.thread, fmin(deadline, clock_now() + capture_grace_seconds));
    readers_close(&pipeline->readers);
    recorder_finish(&pipeline->recorder);
    return stopped && engines_stop(&pipeline->engines, clock_now() + builder_grace_seconds) &&
           file_watcher_stop(&pipeline->file_watcher, clock_now() + builder_grace_seconds);
}

void pipeline_close(struct pipeline *pipeline)
{
    filtering_destroy(&pipeline->filtering);
    delivery_destroy(&pipeline->delivery);
    preview_destroy(&pipeline->preview);
    capture_destroy(&pipeline->capture);
    for (enum side side = 0; side < SIDES; side++)
        chain_free(&pipeline->chains[side]);
}

void pipeline_request(struct pipeline *pipeline, const struct chain *chain)
{
    chain_copy(&pipeline->chains[SIDE_MAIN], chain);
    chain = &pipeline->chains[SIDE_MAIN];
    pipeline->filtering.room_is_unwanted = pipeline->params.live && chain_hides_room(chain);
    builder_request(&pipeline->engines.current->builder, SIDE_MAIN, chain);
    filtering_refresh(&pipeline->filtering);
    /* All frames of a conversion get the same version of a file. */
    struct error error;
    if (pipeline->params.live && !file_watcher_follow(&pipeline->file_watcher, chain, &error))
        outcome_fail(pipeline->params.outcome, &error);
}

void pipeline_request_left(struct pipeline *pipeline, const struct chain *chain)
{
    if (chain) {
        chain_copy(&pipeline->chains[SIDE_LEFT], chain);
        builder_request(&pipeline->engines.current->builder, SIDE_LEFT,
                        &pipeline->chains[SIDE_LEFT]);
    }
    pipeline->filtering.split = chain != NULL;
    filtering_refresh(&pipeline->filtering);
}

void pipeline_anticipate(struct pipeline *pipeline, const struct chain *filters)
{
    pipeline->spares = *filters;
    builder_anticipate(&pipeline->engines.current->builder, filters);
}

enum build_state pipeline_build_state(struct pipeline *pipeline, struct error *failure)
{
    return builder_state(&pipeline->engines.current->builder, SIDE_MAIN, failure);
}

struct chain pipeline_measured_chain(struct pipeline *pipeline)
{
    struct chain chain = pipeline->chains[SIDE_MAIN];
    for (int i = 0; i < chain.count; i++) {
        int leading = filter_leading_parameter(chain.specs[i].type);
        if (leading < 0)
            continue;
        const struct filter_parameter *parameter = &chain.specs[i].type->parameters[leading];
        double *number = &chain.specs[i].values[leading].number;
        if (!parameter->words[0] || *number != PARAMETER_AUTOMATIC)
            continue;
        double measured = report_measured(&pipeline->report, &pipeline->chains[SIDE_MAIN], i);
        if (measured > 0)
            *number = fmin(fmax(round(measured * 10) / 10, parameter->minimum), parameter->maximum);
    }
    return chain;
}

/* The chains are requested first, so that the filter thread never finds older ones there. */
static void move_to(struct pipeline *pipeline, struct engine *engine)
{
    for (int side = 0; side < (pipeline->filtering.split ? SIDES : 1); side++)
        builder_request(&engine->builder, (enum side)side, &pipeline->chains[side]);
    builder_anticipate(&engine->builder, &pipeline->spares);
    pipeline->engines.current = engine;
    filtering_refresh(&pipeline->filtering);
    notices_tell(&pipeline->params.outcome->notices, LOG_NOTICE, "filtering on %s",
                 engine->compute.device.name);
}

/* A loop may be endless only for some pixels or values, so that it passes its trial. */
static double watch_user_kernels(struct pipeline *pipeline)
{
    if (!chain_has_user_kernel(&pipeline->chains[SIDE_MAIN]))
        return INFINITY;
    double since = pipeline->filtering.busy_since;
    if (since > pipeline->stuck_since && clock_now() > since + STUCK_SECONDS) {
        pipeline->stuck_since = since;
        notices_tell(&pipeline->params.outcome->notices, LOG_ERROR,
                     "one frame has taken over %d seconds; if your kernel has an endless loop, "
                     "mend that and start camfilter again",
                     STUCK_SECONDS);
    }
    return clock_now() + 1;
}

double pipeline_poll(struct pipeline *pipeline)
{
    double again;
    pipeline->source = watchdog_look(&pipeline->capture.watchdog, &again);
    struct engine *next = engines_update(&pipeline->engines, &pipeline->chains[SIDE_MAIN]);
    if (next)
        move_to(pipeline, next);
    return fmin(pipeline->params.source->real_time ? again : INFINITY,
                watch_user_kernels(pipeline));
}
