#include "app/opener.h"

#include "base/thread.h"

#include <math.h>
#include <stdlib.h>

struct opening {
    struct source_params params;
    struct waiter *waiter;
    struct error *error;
    struct source *source;
    atomic_bool done;
};

static void *open_source(void *argument)
{
    struct opening *opening = argument;
    opening->source = source_open(&opening->params, opening->error);
    atomic_store(&opening->done, true);
    waiter_wake(opening->waiter);
    return NULL;
}

struct source *opener_open(const struct options *options, struct waiter *waiter,
                           struct error *error)
{
    struct opening opening = {
        .params =
            {
                .name = options->input,
                .shape = options->input_shape,
                .rate = options->rate,
                .may_use_demo = options->output_count == 0,
                .wait = options->wait,
                .on_demand = options->on_demand,
                .controls = options->controls,
                .log = &options->log,
            },
        .waiter = waiter,
        .error = error,
    };
    struct thread thread = {0};
    if (!thread_start(&thread, "opener", open_source, &opening, error))
        return NULL;
    while (!atomic_load(&opening.done)) {
        if (!waiter_wait(waiter, -1, INFINITY))
            continue;
        if (options->output_count == 0 || options->wait || options->on_demand)
            _Exit(EXIT_DONE);
        log_write(&options->log, LOG_ERROR,
                  "interrupted before the first frame; nothing is written");
        _Exit(EXIT_FAILED);
    }
    thread_join(&thread, INFINITY);
    if (opening.source)
        opening.source->shape = frame_shape_retagged(opening.source->shape, options->input_shape);
    return opening.source;
}
