#include "pipeline/engine/builder.h"

#include "base/clock.h"
#include "pipeline/engine/trial.h"

#include <math.h>

/* A value has to stay this long before a program is compiled for it. */
static const double settle_seconds = 0.4;

enum effort { ONLY_KEPT, BUILD, BUILD_BESIDE_FRAMES };

/* A user's code never runs in a live process before it has run in a child. */
static bool needs_child(const struct builder *builder, const struct filter *filter,
                        enum effort effort)
{
    const struct device *device = &builder->params.compute->device;
    if (filter->spec.type->from_user)
        return builder->params.live || effort == BUILD_BESIDE_FRAMES;
    return effort == BUILD_BESIDE_FRAMES &&
           (device_is_pocl(device) || device->nvidia_generation > 0);
}

/* A user's general program may well not compile. The filter is then left without kernels. */
static bool build(struct builder *builder, struct filter *filter, enum effort effort,
                  struct error *error)
{
    const struct compute *compute = builder->params.compute;
    bool from_user = filter->spec.type->from_user;
    cl_program program = filter_load(filter, compute);
    enum trial_result trial = !program && needs_child(builder, filter, effort)
                                  ? trial_run_in_child(compute, filter, error)
                                  : TRIAL_PASSED;
    if (trial != TRIAL_PASSED && from_user && filter->general) {
        programs_keep(&builder->programs, filter, NULL);
        return true;
    }
    if (trial == TRIAL_FATAL || (!program && !(program = filter_build(filter, compute, error))))
        return false;
    /* A conversion's first frame is its trial, where a kernel that never ends is noticed. */
    bool untried = from_user && !builder->params.live;
    if (filter_attach(filter, program, error) && (untried || trial_run(compute, filter, error))) {
        programs_keep(&builder->programs, filter, program);
        return true;
    }
    clReleaseProgram(program);
    return false;
}

/* Succeeds without giving the filter its kernels where that takes more effort than is allowed. */
static bool open_program(struct builder *builder, struct filter *filter,
                         const struct filter_spec *spec, bool general, enum effort effort,
                         struct error *error)
{
    bool known;
    return filter_prepare(filter, spec, general, builder->params.compute, error) &&
           programs_attach(&builder->programs, filter, &known, error) &&
           (known || effort == ONLY_KEPT || build(builder, filter, effort, error));
}

/* Takes the special program if it can, or else the general one. */
static bool open_filter(struct builder *builder, struct filter *filter,
                        const struct filter_spec *spec, enum effort effort, struct error *error)
{
    struct filter other = {0};
    bool done = open_program(builder, filter, spec, false, effort, error) &&
                (!builder->params.live || !spec->type->has_general_program ||
                 open_program(builder, &other, spec, true, effort, error));
    if (done && !filter->kernels[0] && other.kernels) {
        filter_close(filter);
        *filter = other;
    } else {
        filter_close(&other);
    }
    return done && filter->kernels[0];
}

/* With ONLY_KEPT, a missing program gives NULL without an error. */
static struct built_chain *assemble(struct builder *builder, const struct chain *chain,
                                    enum effort effort, struct error *error)
{
    struct built_chain *built = built_chain_create(chain, error);
    for (int i = 0; built && i < chain->count; i++) {
        /* The filter comes first, since its child process builds the analyses too. */
        for (int part = STEP_FILTER; built && part >= 0; part--) {
            struct filter_spec spec = step_part(&chain->specs[i], part);
            enum effort here = part == STEP_FILTER || effort == ONLY_KEPT ? effort : BUILD;
            if (spec.type &&
                !open_filter(builder, &built->steps[i].parts[part], &spec, here, error))
                built_chain_free(&built);
        }
    }
    return built;
}

/* The functions from here to work() run under the lock. */
static void offer(struct build_request *request, struct built_chain *built)
{
    built_chain_free(&request->ready);
    request->ready = built;
    request->state = BUILD_READY;
    for (int i = 0; i < built->chain.count; i++)
        if (built->steps[i].parts[STEP_FILTER].general)
            request->specialise_at = clock_now() + settle_seconds;
}

/* Leaves the lock meanwhile. */
static struct built_chain *assemble_unlocked(struct builder *builder, const struct chain *wanted,
                                             struct error *error)
{
    enum effort effort = builder->flowing ? BUILD_BESIDE_FRAMES : BUILD;
    struct chain chain = {0};
    chain_copy(&chain, wanted);
    pthread_mutex_unlock(&builder->lock);
    struct built_chain *built = assemble(builder, &chain, effort, error);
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
    struct built_chain *built = assemble_unlocked(builder, &request->wanted, &failure.error);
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
    struct built_chain *built = assemble_unlocked(builder, &request->wanted, &ignored);
    if (built && number == request->number)
        offer(request, built);
    else
        built_chain_free(&built);
}

static void build_spare(struct builder *builder)
{
    struct chain chain = {.specs = {builder->spares.specs[--builder->spares.count]}, .count = 1};
    struct error ignored; /* a request meets it too, and reports it */
    struct built_chain *built = assemble_unlocked(builder, &chain, &ignored);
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
    *builder = (struct builder){.params = *params,
                                .programs.lock = PTHREAD_MUTEX_INITIALIZER,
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
    programs_clear(&builder->programs);
}

void builder_request(struct builder *builder, enum side side, const struct chain *chain)
{
    struct error ignored; /* the thread meets it too, and reports it */
    struct built_chain *built = assemble(builder, chain, ONLY_KEPT, &ignored);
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
    struct built_chain *built = assemble(builder, &(struct chain){.specs = {*spec}, .count = 1},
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
