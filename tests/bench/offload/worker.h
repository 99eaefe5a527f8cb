/* A task on an OpenCL device, in buffers. */
#pragma once

#include "base/pool.h"
#include "filter/filter.h"
#include "offload/jobs.h"

/* Starts as zeros, and stays where it is. */
struct worker {
    struct compute compute;
    struct queue queue;
    struct pool pool;
    const struct offload_task *task;
    const struct offload_job *built; /* what `filter` does */
    struct filter filter;

    /* The inputs, then the result. */
    struct frame *pinned[OFFLOAD_MAX_INPUTS + 1];
    struct surface surfaces[OFFLOAD_MAX_INPUTS + 1];
};

bool worker_open(struct worker *worker, const struct device *device, struct error *error);
/* Accepts a zeroed or half-open one. */
void worker_close(struct worker *worker);

/* Builds the task's kernel, and puts its inputs into pinned memory and onto the device. */
bool worker_prepare(struct worker *worker, const struct offload_task *task, struct error *error);

/* Each does the task once, waits for it, and tells how long that took. If `result` is given, it is
 * filled afterwards. */
bool worker_run_kernel(struct worker *worker, double *ms, void *result, struct error *error);
bool worker_run_with_transfers(struct worker *worker, double *ms, void *result,
                               struct error *error);

/* The launch of a job on floats, but for its arguments. */
struct launch worker_launch(const struct worker *worker);
