/* Builds chains away from the frame path, and keeps their programs. Only the latest request
 * counts, so a held key leaves no queue behind. */
#pragma once

#include "base/thread.h"
#include "filter/processor.h"

enum { BUILDER_PROGRAMS = 48 };

struct builder_params {
    struct compute *compute;
    /* Optional. Called before a build while frames are flowing, to warm the driver's cache. */
    void (*before_build)(void *context, const struct chain *chain);
    /* Called when a request has failed. It is `mendable` if it has a user's kernel and an earlier
     * chain is running. */
    void (*on_failure)(void *context, const struct error *error, bool mendable);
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
    struct chain wanted;       /* the latest request */
    long requests;             /* how many there have been */
    bool pending;              /* `wanted` is not built */
    bool failed;               /* nor will it be */
    struct built_chain *ready; /* built, and not taken yet */
    struct chain spares;       /* filters to build when there is nothing else to do */
    bool flowing, stopping;
};

bool builder_start(struct builder *builder, const struct builder_params *params,
                   struct error *error);
/* Ends waits in builder_take(). False if a build still runs at `deadline`. */
bool builder_stop(struct builder *builder, double deadline);
void builder_destroy(struct builder *builder);

/* A chain whose programs are kept is ready when this returns. */
void builder_request(struct builder *builder, const struct chain *chain);

/* Builds a filter on the calling thread and keeps its program. What runs is not disturbed. */
bool builder_try(struct builder *builder, const struct filter_spec *spec, struct error *error);

/* Has each of these filters built in spare time, so that requesting it later takes none. */
void builder_anticipate(struct builder *builder, const struct chain *filters);

/* Replaces `*current` if a newer chain is ready, and tells whether it is now the one requested.
 * With `wait`, returns only once it is, or the build has failed, or the builder stops. */
bool builder_take(struct builder *builder, struct built_chain **current, bool wait);

/* Builds a chain and runs it once, after which the driver has all of its code cached. */
bool builder_warm(struct compute *compute, const struct chain *chain, struct error *error);
