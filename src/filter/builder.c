#include "filter/builder.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

/* The program for `source`, or else the place that has been unused for longest. Under the lock. */
static struct kept_program *place_for(struct builder *builder, const char *source, bool *found)
{
    struct kept_program *place = builder->programs;
    *found = false;
    for (int i = 0; i < BUILDER_PROGRAMS && !*found; i++) {
        struct kept_program *kept = &builder->programs[i];
        *found = kept->source && strcmp(kept->source, source) == 0;
        if (*found || kept->last_use < place->last_use)
            place = kept;
    }
    if (*found)
        place->last_use = ++builder->uses;
    return place;
}

static void forget(struct kept_program *kept)
{
    if (kept->program)
        clReleaseProgram(kept->program);
    free(kept->source);
    *kept = (struct kept_program){0};
}

/* Gives the filter its kernel if its program is kept, and leaves it NULL if not. */
static bool attach_kept(struct builder *builder, struct filter *filter, struct error *error)
{
    pthread_mutex_lock(&builder->lock);
    bool found;
    const struct kept_program *kept = place_for(builder, filter->source, &found);
    bool failed = found && !filter_attach(filter, kept->program, error);
    pthread_mutex_unlock(&builder->lock);
    return !failed;
}

/* Takes over the program and the filter's source. */
static void keep(struct builder *builder, struct filter *filter, cl_program program)
{
    pthread_mutex_lock(&builder->lock);
    bool found;
    struct kept_program *place = place_for(builder, filter->source, &found);
    struct kept_program oldest = *place;
    *place = (struct kept_program){filter->source, program, ++builder->uses};
    filter->source = NULL;
    pthread_mutex_unlock(&builder->lock);
    forget(&oldest);
}

/* Some drivers finish compiling at the first launch, which should not be a frame's.
 * Every filter takes one pixel to one pixel, whatever its parameters. */
static bool rehearse(const struct compute *compute, struct filter *filter, struct error *error)
{
    struct queue queue;
    struct surface from = {0}, to = {0};
    /* A textbook kernel's work-groups depend on the size; these are those of usual frames. */
    const uint32_t black[8][16] = {0};
    int width = filter->spec.type->from_user ? COUNT_OF(*black) : 1;
    int height = filter->spec.type->from_user ? COUNT_OF(black) : 1;
    bool done = queue_open(&queue, compute, error) &&
                surface_reserve(&from, compute, width, height, error) &&
                surface_reserve(&to, compute, width, height, error) &&
                surface_upload(&from, &queue, black, error) &&
                filter_enqueue(filter, &queue, &from, &to, error) && queue_finish(&queue, error);
    filter->remembered = (struct dimensions){0};
    queue_close(&queue);
    surface_release(&from);
    surface_release(&to);
    return done;
}

static bool build(struct builder *builder, struct filter *filter, bool flowing, struct error *error)
{
    const struct builder_params *params = &builder->params;
    cl_program program = filter_load(filter, params->compute);
    if (!program && flowing && params->before_build)
        params->before_build(params->compute, &(struct chain){.specs = {filter->spec}, .count = 1});
    if (!program && !(program = filter_build(filter, params->compute, error)))
        return false;
    if (filter_attach(filter, program, error) && rehearse(params->compute, filter, error)) {
        keep(builder, filter, program);
        return true;
    }
    clReleaseProgram(program);
    return false;
}

enum effort { ONLY_KEPT, BUILD, BUILD_BESIDE_FRAMES };

/* With ONLY_KEPT, a missing program gives NULL without an error. */
static struct built_chain *assemble(struct builder *builder, const struct chain *chain,
                                    enum effort effort, struct error *error)
{
    struct built_chain *built = error_allocate(sizeof *built, error);
    if (!built)
        return NULL;
    built->chain = *chain;
    for (int i = 0; built && i < chain->count; i++) {
        struct filter *filter = &built->filters[i];
        bool done = filter_prepare(filter, &chain->specs[i], builder->params.compute, error) &&
                    attach_kept(builder, filter, error);
        if (done && !filter->kernels[0])
            done =
                effort != ONLY_KEPT && build(builder, filter, effort == BUILD_BESIDE_FRAMES, error);
        if (!done)
            built_chain_free(&built);
    }
    return built;
}

/* These all run under the lock. */
static void offer(struct request *request, struct built_chain *built)
{
    built_chain_free(&request->ready);
    request->ready = built;
    request->pending = false;
}

static bool is_open(const struct request *request)
{
    return request->pending && !request->failed;
}

/* Leaves the lock meanwhile. */
static struct built_chain *assemble_unlocked(struct builder *builder, struct chain chain,
                                             struct error *error)
{
    enum effort effort = builder->flowing ? BUILD_BESIDE_FRAMES : BUILD;
    pthread_mutex_unlock(&builder->lock);
    struct built_chain *built = assemble(builder, &chain, effort, error);
    pthread_mutex_lock(&builder->lock);
    return built;
}

static void fulfil(struct builder *builder, enum side side)
{
    const struct builder_params *params = &builder->params;
    struct request *request = &builder->requests[side];
    long number = request->number;
    struct build_failure failure = {.compute = params->compute,
                                    .side = side,
                                    .from_user = chain_has_user_kernel(&request->wanted),
                                    .flowing = builder->flowing};
    struct built_chain *built = assemble_unlocked(builder, request->wanted, &failure.error);
    if (!built) {
        pthread_mutex_unlock(&builder->lock);
        params->on_failure(params->context, &failure);
        pthread_mutex_lock(&builder->lock);
    }
    if (number != request->number) {
        built_chain_free(&built);
    } else if (built) {
        offer(request, built);
        params->on_ready(params->context);
    } else {
        request->failed = true;
    }
    pthread_cond_broadcast(&builder->changed);
}

static void build_spare(struct builder *builder)
{
    struct chain chain = {.specs = {builder->spares.specs[--builder->spares.count]}, .count = 1};
    struct error again; /* a request meets it too, and reports it */
    struct built_chain *built = assemble_unlocked(builder, chain, &again);
    built_chain_free(&built);
}

static void *work(void *argument)
{
    struct builder *builder = argument;
    pthread_mutex_lock(&builder->lock);
    while (!builder->stopping) {
        if (is_open(&builder->requests[SIDE_MAIN]))
            fulfil(builder, SIDE_MAIN);
        else if (is_open(&builder->requests[SIDE_LEFT]))
            fulfil(builder, SIDE_LEFT);
        else if (builder->spares.count > 0)
            build_spare(builder);
        else
            pthread_cond_wait(&builder->changed, &builder->lock);
    }
    pthread_mutex_unlock(&builder->lock);
    return NULL;
}

bool builder_start(struct builder *builder, const struct builder_params *params,
                   struct error *error)
{
    *builder = (struct builder){.params = *params};
    pthread_mutex_init(&builder->lock, NULL);
    pthread_cond_init(&builder->changed, NULL);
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
    for (enum side side = 0; side < SIDES; side++)
        built_chain_free(&builder->requests[side].ready);
    for (int i = 0; i < BUILDER_PROGRAMS; i++)
        forget(&builder->programs[i]);
    pthread_cond_destroy(&builder->changed);
    pthread_mutex_destroy(&builder->lock);
}

void builder_request(struct builder *builder, enum side side, const struct chain *chain)
{
    struct error again; /* the thread meets it too, and reports it */
    struct built_chain *built = assemble(builder, chain, ONLY_KEPT, &again);
    pthread_mutex_lock(&builder->lock);
    struct request *request = &builder->requests[side];
    request->wanted = *chain;
    request->number++;
    request->pending = true;
    request->failed = false;
    if (built)
        offer(request, built);
    pthread_cond_broadcast(&builder->changed);
    pthread_mutex_unlock(&builder->lock);
}

bool builder_is_busy(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    bool busy = is_open(&builder->requests[SIDE_MAIN]) || is_open(&builder->requests[SIDE_LEFT]);
    pthread_mutex_unlock(&builder->lock);
    return busy;
}

bool builder_has_failed(struct builder *builder)
{
    pthread_mutex_lock(&builder->lock);
    bool failed = builder->requests[SIDE_MAIN].failed;
    pthread_mutex_unlock(&builder->lock);
    return failed;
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

bool builder_take(struct builder *builder, enum side side, struct built_chain **current, bool wait)
{
    struct request *request = &builder->requests[side];
    pthread_mutex_lock(&builder->lock);
    while (wait && is_open(request) && !builder->stopping)
        pthread_cond_wait(&builder->changed, &builder->lock);
    struct built_chain *previous = NULL;
    if (request->ready) {
        previous = *current;
        *current = request->ready;
        request->ready = NULL;
        builder->flowing = true;
    }
    bool latest = !request->pending;
    pthread_mutex_unlock(&builder->lock);
    built_chain_free(&previous);
    return latest;
}

bool builder_warm(struct compute *compute, const struct chain *chain, struct error *error)
{
    bool done = true;
    for (int i = 0; done && i < chain->count; i++) {
        struct filter filter;
        done = filter_open(&filter, &chain->specs[i], compute, error) &&
               rehearse(compute, &filter, error);
        filter_close(&filter);
    }
    return done;
}
