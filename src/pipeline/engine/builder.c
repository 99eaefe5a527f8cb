#include "pipeline/engine/builder.h"

#include "base/clock.h"

#include <math.h>

/* A value has to stay this long before a program is compiled for it. */
static const double settle_seconds = 0.4;

/* The functions from here to work() run under the lock. */
static void offer(struct build_request *request, struct built_chain *built)
{
    built_chain_free(&request->ready);
    request->ready = built;
    request->state = BUILD_READY;
    for (int i = 0; i < built->chain.count; i++)
        if (built->lacks_passes || built->steps[i].parts[STEP_FILTER].general)
            request->specialise_at = clock_now() + settle_seconds;
}

/* Leaves the lock meanwhile. */
static struct built_chain *assemble_unlocked(struct builder *builder, const struct chain *wanted,
                                             bool fastest, struct error *error)
{
    enum effort effort = fastest ? BUILD_FASTEST : builder->flowing ? BUILD_BESIDE_FRAMES : BUILD;
    struct chain chain = {0};
    chain_copy(&chain, wanted);
    pthread_mutex_unlock(&builder->lock);
    struct built_chain *built = assembler_make(&builder->assembler, &chain, effort, error);
    chain_free(&chain);
    pthread_mutex_lock(&builder->lock);
    return built;
}

static void fulfil(struct builder *builder, enum side side)
{
    const struct builder_params *params = &builder->params;
    struct build_request *request = &builder->requests[side];
    long number = request->number;
    struct build_failure failure = {.compute = params->compute,
                                    .side = side,
                                    .from_user = chain_has_user_kernel(&request->wanted),
                                    .flowing = builder->flowing};
    struct built_chain *built = assemble_unlocked(builder, &request->wanted, false, &failure.error);
    if (number != request->number) {
        built_chain_free(&built);
        return;
    }
    if (built) {
        offer(request, built);
    } else {
        pthread_mutex_unlock(&builder->lock);
        params->on_failure(params->context, &failure);
        pthread_mutex_lock(&builder->lock);
        request->state = number == request->number ? BUILD_FAILED : request->state;
        request->failure = failure.error;
    }
    params->on_ready(params->context);
    pthread_cond_broadcast(&builder->changed);
}

/* The picture does not change, so nobody is told. If it fails, the general program stays. */
static void specialise(struct builder *builder, struct build_request *request)
{
    long number = request->number;
    request->specialise_at = INFINITY;
    struct error ignored;
    struct built_chain *built = assemble_unlocked(builder, &request->wanted, true, &ignored);
    if (built && number == request->number)
        offer(request, built);
    else
        built_chain_free(&built);
}

static void build_spare(struct builder *builder)
{
    struct chain chain = {.specs = {builder->spares.specs[--builder->spares.count]}, .count = 1};
    struct error ignored; /* a request meets it too, and reports it */
    struct built_chain *built = assemble_unlocked(builder, &chain, false, &ignored);
    built_chain_free(&built);
}

static void *work(void *argument)
{
    struct builder *builder = argument;
    struct build_request *main = &builder->requests[SIDE_MAIN],
                         *left = &builder->requests[SIDE_LEFT];
    pthread_mutex_lock(&builder->lock);
    while (!builder->stopping) {
        struct build_request *general = main->specialise_at <= left->specialise_at ? main : left;
        if (main->state == BUILD_BUSY || left->state == BUILD_BUSY)
            fulfil(builder, main->state == BUILD_BUSY ? SIDE_MAIN : SIDE_LEFT);
        else if (clock_now() >= general->specialise_at)
            specialise(builder, general);
        else if (builder->spares.count > 0 && isinf(general->specialise_at))
            build_spare(builder);
        else
            thread_wait(&builder->changed, &builder->lock, general->specialise_at);
    }
    pthread_mutex_unlock(&builder->lock);
    return NULL;
}

bool builder_start(struct builder *builder, const struct builder_params *params,
                   struct error *error)
{
    *builder = (struct builder){
        .params = *params,
        .assembler = {params->compute, params->live, .programs.lock = PTHREAD_MUTEX_INITIALIZER},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER};
    for (enum side side = 0; side < SIDES; side++)
        builder->requests[side].specialise_at = INFINITY;
    return thread_start(&builder->thread, "builder", work, builder, error);
}

bool builder_stop(struct builder *builder, double deadline)
{
    pthread_mutex_lock(&builder->lock);
    builder->stopping = true;
    pthread_cond_broadcast(&builder->changed);
    pthread_mutex_unlock(&builder->lock);
    return thread_join(&builder->thread, deadline);
}

void builder_destroy(struct builder *builder)
{
    for (enum side side = 0; side < SIDES; side++) {
        built_chain_free(&builder->requests[side].ready);
        chain_free(&builder->requests[side].wanted);
    }
    programs_clear(&builder->assembler.programs);
}

void builder_request(struct builder *builder, enum side side, const struct chain *chain)
{
    struct error ignored; /* the thread meets it too, and reports it */
    struct built_chain *built = assembler_make(&builder->assembler, chain, ONLY_KEPT, &ignored);
    pthread_mutex_lock(&builder->lock);
    struct build_request *request = &builder->requests[side];
    chain_copy(&request->wanted, chain);
    request->number++;
    request->state = BUILD_BUSY;
    request->specialise_at = INFINITY;
    if (built)
        offer(request, built);
    pthread_cond_broadcast(&builder->changed);
    pthread_mutex_unlock(&builder->lock);
}

enum build_state builder_state(struct builder *builder, enum side side, struct error *failure)
{
    pthread_mutex_lock(&builder->lock);
    enum build_state state = builder->requests[side].state;
    if (failure && state == BUILD_FAILED)
        *failure = builder->requests[side].failure;
    pthread_mutex_unlock(&builder->lock);
    return state;
}

bool builder_try(struct builder *builder, const struct filter_spec *spec, struct error *error)
{
    struct built_chain *built =
        assembler_make(&builder->assembler, &(struct chain){.specs = {*spec}, .count = 1},
                       BUILD_BESIDE_FRAMES, error);
    bool done = built != NULL;
    built_chain_free(&built);
    return done;
}

void builder_anticipate(struct builder *builder, const struct chain *filters)
{
    pthread_mutex_lock(&builder->lock);
    builder->spares = *filters;
    pthread_cond_broadcast(&builder->changed);
    pthread_mutex_unlock(&builder->lock);
}

enum build_state builder_take(struct builder *builder, enum side side, struct built_chain **current,
                              bool wait)
{
    struct build_request *request = &builder->requests[side];
    pthread_mutex_lock(&builder->lock);
    while (wait && request->state == BUILD_BUSY && !builder->stopping)
        pthread_cond_wait(&builder->changed, &builder->lock);
    struct built_chain *next = request->ready;
    request->ready = NULL;
    builder->flowing |= next != NULL;
    enum build_state state = request->state;
    pthread_mutex_unlock(&builder->lock);
    if (next && *current)
        built_chain_inherit(next, *current);
    if (next) {
        built_chain_free(current);
        *current = next;
    }
    return state;
}
