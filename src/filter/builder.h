/* Builds chains away from the frame path, and keeps their programs. Only the latest request
 * for a side counts, so a held key leaves no queue behind. */
#pragma once

#include "base/side.h"
#include "base/thread.h"
#include "filter/processor.h"

enum { BUILDER_PROGRAMS = 48 };

struct build_failure {
    struct error error;
    const struct compute *compute;
    enum side side;
    bool from_user; /* the chain has a user's kernel */
    bool flowing;   /* an earlier chain is running */
};

struct builder_params {
    struct compute *compute;
    /* Optional. Called before a build while frames are flowing, to warm the driver's cache. */
    void (*before_build)(const struct compute *compute, const struct chain *chain);
    /* These two are called on the builder's thread, the first under its lock. */
    void (*on_ready)(void *context);
    void (*on_failure)(void *context, const struct build_failure *failure);
    void *context;
};

struct builder {
    struct builder_params params;
    struct thread thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Guarded by `lock`. */
    struct kept_program {
        char *source;
        cl_program program;
        long last_use;
    } programs[BUILDER_PROGRAMS];
    long uses;
    struct request {
        struct chain wanted;
        long number;               /* how many there have been */
        bool pending;              /* `wanted` is not built */
        bool failed;               /* nor will it be */
        struct built_chain *ready; /* built, and not taken yet */
    } requests[SIDES];
    struct chain spares; /* filters to build when there is nothing else to do */
    bool flowing, stopping;
};

bool builder_start(struct builder *builder, const struct builder_params *params,
                   struct error *error);
/* Ends waits in builder_take(). False if a build still runs at `deadline`. */
bool builder_stop(struct builder *builder, double deadline);
void builder_destroy(struct builder *builder);

/* A chain whose programs are kept is ready when this returns. */
void builder_request(struct builder *builder, enum side side, const struct chain *chain);

/* Whether a requested chain is still being built. */
bool builder_is_busy(struct builder *builder);
/* Whether the main chain that was last requested could not be built. */
bool builder_has_failed(struct builder *builder);

/* Builds a filter on the calling thread and keeps its program. What runs is not disturbed. */
bool builder_try(struct builder *builder, const struct filter_spec *spec, struct error *error);

/* Has each of these filters built in spare time, so that requesting it later takes none. */
void builder_anticipate(struct builder *builder, const struct chain *filters);

/* Replaces `*current` if a newer chain is ready, and tells whether it is now the one requested.
 * With `wait`, returns only once it is, or the build has failed, or the builder stops. */
bool builder_take(struct builder *builder, enum side side, struct built_chain **current, bool wait);

/* Builds a chain and runs it once, after which the driver has all of its code cached. */
bool builder_warm(struct compute *compute, const struct chain *chain, struct error *error);
