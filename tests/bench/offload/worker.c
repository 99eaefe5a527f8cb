#include "offload/worker.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "compute/pinned.h"
#include "filter/chain.h"
#include "offload_kernels.h"

#include <string.h>

enum { RESULT = OFFLOAD_MAX_INPUTS };

bool worker_open(struct worker *worker, const struct device *device, struct error *error)
{
    char index[16];
    snprintf(index, sizeof index, "%d", device->index);
    struct compute_params params = {.device = index, .memory = MEMORY_BUFFER};
    worker->pool.allocator = pinned_allocator(&worker->compute);
    return compute_open(&worker->compute, &params, error) &&
           queue_open(&worker->queue, &worker->compute, error);
}

static void release_frames(struct worker *worker)
{
    for (int i = 0; i <= RESULT; i++) {
        frame_release(&worker->pinned[i]);
        surface_release(&worker->surfaces[i]);
    }
    pool_clear(&worker->pool);
}

void worker_close(struct worker *worker)
{
    queue_close(&worker->queue);
    release_frames(worker);
    filter_close(&worker->filter);
    compute_close(&worker->compute);
}

/* The spec's one value is the job's row. */
static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    const struct offload_job *job = &offload_jobs[(int)filter->spec.values[0].number];
    fprintf(source, "#define FUNCTION %s\n#define INPUTS %d\n#define SINE_STEPS %d\n",
            job->function, job->input_count, OFFLOAD_SINE_STEPS);
    return filter_write(filter, tiling_for_copy(compute), source, embedded_jobs_cl);
}

static bool build(struct worker *worker, const struct offload_job *job, struct error *error)
{
    static const struct filter_type on_floats = {.write_source = write_source};
    if (worker->built == job)
        return true;
    filter_close(&worker->filter);
    worker->built = job;
    struct chain chain = {
        .specs = {{.type = &on_floats, .values = {{.number = (double)(job - offload_jobs)}}}}};
    return (!job->filter || chain_parse(&chain, job->filter, error)) &&
           filter_open(&worker->filter, chain.specs, false, &worker->compute, error);
}

static bool upload(struct worker *worker, struct error *error)
{
    for (int i = 0; i < worker->task->job->input_count; i++)
        if (!surface_upload(&worker->surfaces[i], &worker->queue, worker->pinned[i]->data, error))
            return false;
    return true;
}

bool worker_prepare(struct worker *worker, const struct offload_task *task, struct error *error)
{
    worker->task = task;
    release_frames(worker);
    struct frame_shape shape = {.format = PIXEL_BGRA, .width = task->width, .height = task->height};
    for (int i = 0; i <= RESULT; i++) {
        if (i >= task->job->input_count && i != RESULT)
            continue;
        if (!surface_reserve(&worker->surfaces[i], &worker->compute, task->width, task->height,
                             error))
            return false;
        worker->pinned[i] = pool_acquire(&worker->pool, shape, error);
        if (!worker->pinned[i])
            return false;
        if (i != RESULT)
            memcpy(worker->pinned[i]->data, task->inputs[i], offload_task_bytes(task));
    }
    return build(worker, task->job, error) && upload(worker, error) &&
           queue_finish(&worker->queue, error);
}

struct launch worker_launch(const struct worker *worker)
{
    const struct tiling *tiling = &worker->filter.tiling;
    return (struct launch){.kernel = worker->filter.kernels[0],
                           .values = {worker->task->width, worker->task->height},
                           .groups = {divide_up(worker->task->width, tiling->block_width),
                                      divide_up(worker->task->height, tiling->block_height)}};
}

static bool enqueue(struct worker *worker, struct error *error)
{
    const struct offload_job *job = worker->task->job;
    const struct surface *surfaces = worker->surfaces;
    if (job->filter)
        return filter_enqueue(&worker->filter,
                              &(struct frame_context){.queue = &worker->queue,
                                                      .from = surfaces,
                                                      .to = &surfaces[RESULT]},
                              error);
    struct launch launch = worker_launch(worker);
    launch.memory[0] = surfaces[0].memory;
    launch.memory[1] = surfaces[job->input_count - 1].memory;
    launch.memory[RESULT] = surfaces[RESULT].memory;
    launch.value_count = 2;
    return queue_launch(&worker->queue, &launch, error);
}

static bool download(struct worker *worker, void *to, struct error *error)
{
    return surface_download(&worker->surfaces[RESULT], &worker->queue, to, error) &&
           queue_finish(&worker->queue, error);
}

bool worker_run_kernel(struct worker *worker, double *ms, void *result, struct error *error)
{
    double start = clock_now();
    bool done = enqueue(worker, error) && queue_finish(&worker->queue, error);
    *ms = clock_ms_since(start);
    return done && (!result || download(worker, result, error));
}

bool worker_run_with_transfers(struct worker *worker, double *ms, void *result, struct error *error)
{
    uint8_t *pinned = worker->pinned[RESULT]->data;
    double start = clock_now();
    bool done = upload(worker, error) && enqueue(worker, error) && download(worker, pinned, error);
    *ms = clock_ms_since(start);
    if (result)
        memcpy(result, pinned, offload_task_bytes(worker->task));
    return done;
}
