#include "base/clock.h"
#include "base/text.h"
#include "compute/pinned.h"
#include "contender.h"
#include "pipeline/engine/processor.h"

#include <stdlib.h>
#include <string.h>

struct ours {
    struct contender contender;
    struct compute compute;
    struct processor processor;
    struct pool pool;
    struct built_chain built;
    struct frame *input, *output;
    struct surface from, to; /* over those frames where the device shares them, as in a real run */
};

static bool run_whole_path(struct ours *ours, int repeats, struct error *error)
{
    for (int i = 0; i < repeats; i++) {
        struct processor_job job = {
            .chain = &ours->built, .shapes = {{.format = PIXEL_BGRA}}, .count = 1};
        frame_release(&ours->output);
        if (!processor_run(&ours->processor, ours->input, &job, 1, error))
            return false;
        ours->output = job.results[0];
    }
    return true;
}

static bool run_kernel(struct ours *ours, int repeats, struct error *error)
{
    struct queue *queue = &ours->processor.queue;
    for (int i = 0; i < repeats; i++)
        if (!step_enqueue(
                ours->built.steps,
                &(struct frame_context){.queue = queue, .from = &ours->from, .to = &ours->to},
                error))
            return false;
    return queue_finish(queue, error);
}

static bool run(struct contender *contender, int repeats, double *ms, struct error *error)
{
    struct ours *ours = (struct ours *)contender;
    double start = clock_now();
    bool done = contender->role == ROLE_WHOLE_PATH ? run_whole_path(ours, repeats, error)
                                                   : run_kernel(ours, repeats, error);
    *ms = clock_ms_since(start);
    return done;
}

static bool place_surfaces(struct ours *ours, struct frame_shape result, struct error *error)
{
    struct frame_shape shape = ours->input->shape;
    struct queue *queue = &ours->processor.queue;
    if (!ours->compute.shares_frames)
        return surface_reserve(&ours->from, &ours->compute, shape.width, shape.height, error) &&
               surface_reserve(&ours->to, &ours->compute, result.width, result.height, error) &&
               surface_upload(&ours->from, queue, ours->input->data, error);
    ours->output = pool_acquire(&ours->pool, result, error);
    if (!ours->output)
        return false;
    ours->from = (struct surface){ours->input->storage, shape.width, shape.height};
    ours->to = (struct surface){ours->output->storage, result.width, result.height};
    return pinned_lend(ours->input, queue, error) && pinned_lend(ours->output, queue, error);
}

static void end_job(struct ours *ours)
{
    struct error ignored;
    if (ours->compute.shares_frames && ours->to.memory) {
        pinned_reclaim(ours->input, &ours->processor.queue, &ignored);
        pinned_reclaim(ours->output, &ours->processor.queue, &ignored);
        queue_finish(&ours->processor.queue, &ignored);
        ours->from = ours->to = (struct surface){0};
    }
    frame_release(&ours->input);
    frame_release(&ours->output);
    step_close(ours->built.steps);
}

static enum readiness prepare(struct contender *contender, const struct job *job, uint8_t *result,
                              struct error *error)
{
    struct ours *ours = (struct ours *)contender;
    end_job(ours);
    struct frame_shape shape = {
        .format = PIXEL_BGRA, .width = job->picture.width, .height = job->picture.height};
    struct filter_spec spec =
        contender->role == ROLE_FLOOR ? (struct filter_spec){.type = &filter_copy} : job->spec;
    ours->built.chain = (struct chain){.specs = {spec}, .count = 1};
    ours->input = pool_acquire(&ours->pool, shape, error);
    if (!ours->input || !step_open(ours->built.steps, &spec, false, &ours->compute, error))
        return BROKEN;
    memcpy(ours->input->data, job->picture.pixels, frame_shape_bytes(shape));

    if (contender->role == ROLE_WHOLE_PATH) {
        if (!run_whole_path(ours, 1, error))
            return BROKEN;
        memcpy(result, ours->output->data, frame_shape_bytes(ours->output->shape));
        return READY;
    }
    struct queue *queue = &ours->processor.queue;
    bool done = filter_reshape(&spec, &shape, error) && place_surfaces(ours, shape, error) &&
                run_kernel(ours, 1, error) && surface_download(&ours->to, queue, result, error) &&
                queue_finish(queue, error);
    return done ? READY : BROKEN;
}

static void close_ours(struct contender *contender)
{
    struct ours *ours = (struct ours *)contender;
    end_job(ours);
    surface_release(&ours->from);
    surface_release(&ours->to);
    pool_clear(&ours->pool);
    processor_close(&ours->processor);
    compute_close(&ours->compute);
    free(ours);
}

struct contender *ours_open(const struct compute_params *params, enum role role,
                            struct error *error)
{
    struct ours *ours = error_allocate(sizeof *ours, error);
    if (!ours)
        return NULL;
    struct contender *contender = &ours->contender;
    if (!compute_open(&ours->compute, params, error) ||
        !processor_open(&ours->processor, &ours->compute, error)) {
        close_ours(contender);
        return NULL;
    }
    ours->pool.allocator = pinned_allocator(&ours->compute);
    *contender = (struct contender){.role = role,
                                    .on_gpu = ours->compute.device.kind != DEVICE_CPU,
                                    .prepare = prepare,
                                    .run = run,
                                    .close = close_ours};
    const char *what = params->standard_lanes ? "standard" : "camfilter";
    text_append(contender->name, sizeof contender->name, "%s %s",
                role == ROLE_FLOOR ? "copy" : what,
                role == ROLE_WHOLE_PATH ? "+transfers" : memory_layout_name(ours->compute.memory));
    return contender;
}
