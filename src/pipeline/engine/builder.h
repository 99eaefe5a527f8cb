/* Builds chains away from the frames' way. Only the latest request for a side counts, so a held
 * key or a dragged slider leaves no queue behind.
 *
 * In a live run, a filter whose values are compiled in also gets its general program. A new value
 * runs on that at once, and the special program follows when the value has stopped changing. So
 * does the program for a pass that filters share. */
#pragma once

#include "base/side.h"
#include "base/thread.h"
#include "pipeline/engine/assembler.h"

enum build_state {
    BUILD_READY, /* the chain that was last requested is built */
    BUILD_BUSY,
    BUILD_FAILED,
};

struct build_failure {
    struct error error;
    const struct compute *compute;
    enum side side;
    bool from_user; /* the chain has a user's kernel */
    bool flowing;   /* an earlier chain is running */
};

struct builder_params {
    struct compute *compute;
    bool live;
    /* These two are called on the builder's thread, the first under its lock. */
    void (*on_ready)(void *context);
    void (*on_failure)(void *context, const struct build_failure *failure);
    void *context;
};

struct builder {
    struct builder_params params;
    struct assembler assembler;
    struct thread thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* Guarded by `lock`. */
    struct build_request {
        struct chain wanted;
        long number; /* how many there have been */
        enum build_state state;
        struct error failure;
        struct built_chain *ready; /* built, and not taken yet */
        double specialise_at;      /* INFINITY unless `wanted` lacks its fastest programs */
    } requests[SIDES];
    struct chain spares; /* filters to build when there is nothing else to do */
    bool flowing, stopping;
};

bool builder_start(struct builder *builder, const struct builder_params *params,
                   struct error *error);
/* Ends waits in builder_take(). False if a build still runs at `deadline`. */
bool builder_stop(struct builder *builder, double deadline);
void builder_destroy(struct builder *builder);

/* A chain that needs no new program is ready when this returns. */
void builder_request(struct builder *builder, enum side side, const struct chain *chain);

/* With BUILD_FAILED it sets `failure`, unless that is NULL. */
enum build_state builder_state(struct builder *builder, enum side side, struct error *failure);

/* Builds a filter on the calling thread and keeps its programs. What runs is not disturbed. */
bool builder_try(struct builder *builder, const struct filter_spec *spec, struct error *error);

/* Has each of these filters built in spare time, so that requesting it later takes none. They must
 * have no files. */
void builder_anticipate(struct builder *builder, const struct chain *filters);

/* Replaces `*current` if a newer chain is ready, which inherits its memory. With BUILD_READY it is
 * now the one requested. With `wait`, BUILD_BUSY is returned only if the builder stops. */
enum build_state builder_take(struct builder *builder, enum side side, struct built_chain **current,
                              bool wait);
