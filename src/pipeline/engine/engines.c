#include "pipeline/engine/engines.h"

#include "compute/missing_driver.h"
#include "pipeline/engine/driver_trust.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static void close_engine(struct engine **engine)
{
    if (!*engine)
        return;
    processor_close(&(*engine)->processor);
    if ((*engine)->building) {
        builder_stop(&(*engine)->builder, INFINITY);
        builder_destroy(&(*engine)->builder);
    }
    compute_close(&(*engine)->compute);
    free(*engine);
    *engine = NULL;
}

static bool is_automatic(const struct engines_params *params)
{
    return strcasecmp(params->compute.device, "auto") == 0;
}

static bool start_engine(struct engine *engine, const struct engines *engines, int index,
                         struct error *error)
{
    const struct engines_params *params = &engines->params;
    bool named = !engines->current && !is_automatic(params);
    char wish[16];
    snprintf(wish, sizeof wish, "%d", index);
    struct compute_params choice = params->compute;
    choice.device = wish;
    struct compute *compute = &engine->compute;
    if (!compute_open(compute, &choice, error) ||
        !compute_check_size(compute, params->source.width, params->source.height, error) ||
        !driver_trust_check(compute, named, params->outcome->log, error))
        return false;
    log_write(params->outcome->log, LOG_DETAIL, "OpenCL: %s, %s frames, %s lanes",
              compute->device.name, memory_layout_name(compute->memory),
              lane_kind_name(compute->lanes));
    if (!processor_open(&engine->processor, compute, error))
        return false;
    engine->processor.live = params->builder.live;
    engine->processor.notices = &params->outcome->notices;
    engine->processor.screen = params->screen;
    struct builder_params builder = params->builder;
    builder.compute = compute;
    engine->building = true;
    return builder_start(&engine->builder, &builder, error);
}

/* With a chain, it also builds that, so that frames do not wait for it. */
static struct engine *prepare_engine(struct engines *engines, int index, const struct chain *chain,
                                     struct error *error)
{
    struct engine *engine = engines->opened[index];
    bool fresh = !engine;
    if (fresh)
        engine = error_allocate(sizeof *engine, error);
    bool ready = engine && (!fresh || start_engine(engine, engines, index, error));
    for (int i = 0; ready && chain && i < chain->count; i++)
        ready = builder_try(&engine->builder, &chain->specs[i], error);
    if (ready && fresh && chain)
        ready = processor_warm_up(&engine->processor, engines->params.source, NULL, 0, error);
    if (ready)
        return engines->opened[index] = engine;
    if (fresh)
        close_engine(&engine);
    return NULL;
}

static void tell_failure(const struct engines *engines, const struct device *device,
                         const struct error *error)
{
    notices_tell(&engines->params.outcome->notices, LOG_ERROR, "passing over %s: %s", device->name,
                 error->text);
}

/* The other devices: in the order of the list after `from`, or else the best kinds first. */
static int line_up(const struct device_list *list, const struct device *from, bool by_kind,
                   const struct device **line)
{
    int count = 0;
    for (int step = 1; step < list->count; step++) {
        const struct device *device = &list->devices[(from->index + step) % list->count];
        int place = count++;
        for (; by_kind && place > 0 && device->kind < line[place - 1]->kind; place--)
            line[place] = line[place - 1];
        line[place] = device;
    }
    return count;
}

/* Tries the other devices in turn. `failure` is that of `from`, if it has failed: it is told only
 * where there is another to try, as it is the run's error otherwise. */
static struct engine *find_next(struct engines *engines, const struct device_list *list,
                                const struct device *from, const struct error *failure,
                                const struct chain *chain)
{
    const struct device *line[DEVICE_LIST_CAPACITY];
    int count = line_up(list, from, failure != NULL, line);
    for (int i = 0; i < count; i++) {
        const struct device *device = line[i];
        const struct engine *known = engines->opened[device->index];
        if (device->rejection || (known && known->failed))
            continue;
        if (failure)
            tell_failure(engines, from, failure);
        failure = NULL;
        struct error error;
        struct engine *engine = prepare_engine(engines, device->index, chain, &error);
        if (engine)
            return engine;
        tell_failure(engines, device, &error);
    }
    return NULL;
}

bool engines_open(struct engines *engines, const struct engines_params *params, struct error *error)
{
    *engines = (struct engines){.params = *params, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct device_list list;
    if (!device_list_read(&list, error))
        return false;
    const struct device *device = device_choose(&list, params->compute.device, error);
    struct error advice;
    bool wants_gpu = !device || (is_automatic(params) && !device_is_gpu(device));
    if (wants_gpu && missing_driver_find(&list, "", &advice))
        notices_tell(&params->outcome->notices, LOG_NOTICE, "%s", advice.text);
    if (!device)
        return false;
    engines->current = prepare_engine(engines, device->index, NULL, error);
    if (!engines->current && is_automatic(params))
        engines->current = find_next(engines, &list, device, error, NULL);
    return engines->current != NULL;
}

bool engines_stop(struct engines *engines, double deadline)
{
    bool seeker_ended = thread_join(&engines->seeker, deadline), stopped = seeker_ended;
    if (engines->current)
        stopped &= builder_stop(&engines->current->builder, deadline);
    for (int i = 0; seeker_ended && i < DEVICE_LIST_CAPACITY; i++)
        if (engines->opened[i])
            stopped &= builder_stop(&engines->opened[i]->builder, deadline);
    return stopped;
}

void engines_close(struct engines *engines)
{
    for (int i = 0; i < DEVICE_LIST_CAPACITY; i++)
        close_engine(&engines->opened[i]);
    engines->current = NULL;
    chain_free(&engines->chain);
}

static struct error failure_of_current(struct engines *engines)
{
    pthread_mutex_lock(&engines->lock);
    struct error failure = engines->failure;
    pthread_mutex_unlock(&engines->lock);
    return failure;
}

static void give_up(struct engines *engines, const struct error *failure)
{
    outcome_note_failure(engines->params.outcome, failure);
    engines->exhausted = true;
    if (engines->params.builder.live)
        outcome_end(engines->params.outcome);
}

static void *seek(void *argument)
{
    struct engines *engines = argument;
    const struct engine *current = engines->current;
    bool failed = current->failed;
    struct error failure = failure_of_current(engines), unlisted;
    struct device_list list = {0};
    /* A conversion can be run again, so it does not leave the device that the user named. */
    bool may_move = !failed || engines->params.builder.live || is_automatic(&engines->params);
    engines->found = may_move && device_list_read(&list, &unlisted)
                         ? find_next(engines, &list, &current->compute.device,
                                     failed ? &failure : NULL, &engines->chain)
                         : NULL;
    if (!engines->found && failed)
        give_up(engines, &failure);
    else if (!engines->found && list.count < 2)
        notices_tell(&engines->params.outcome->notices, LOG_NOTICE,
                     "there is no other OpenCL device");
    engines->sought = true;
    waiter_wake(&engines->params.outcome->waiter);
    return NULL;
}

void engines_seek(struct engines *engines, const struct chain *chain)
{
    if (engines->seeker.running)
        return;
    chain_copy(&engines->chain, chain);
    struct error error;
    if (!thread_start(&engines->seeker, "seeker", seek, engines, &error))
        outcome_fail(engines->params.outcome, &error);
}

void engines_note_failure(struct engines *engines, const struct compute *compute,
                          const struct error *error)
{
    struct engine *engine = engines->current;
    if (compute != &engine->compute)
        return;
    pthread_mutex_lock(&engines->lock);
    engines->failure = *error;
    engine->failed = true;
    pthread_mutex_unlock(&engines->lock);
    waiter_wake(&engines->params.outcome->waiter);
}

struct engine *engines_update(struct engines *engines, const struct chain *chain)
{
    if (atomic_exchange(&engines->sought, false)) {
        thread_join(&engines->seeker, INFINITY);
        if (engines->found)
            return engines->found;
    }
    if (engines->current->failed && !engines->exhausted && !engines->params.outcome->ending)
        engines_seek(engines, chain);
    return NULL;
}
