#include "pipeline/engine/processor.h"

#include "pipeline/engine/chain_run.h"

#include <string.h>

enum { TINY_SIDE = 2 };

bool processor_open(struct processor *processor, struct compute *compute, struct error *error)
{
    *processor = (struct processor){.results.allocator = pinned_allocator(compute),
                                    .fallback_frames.allocator = pinned_allocator(compute)};
    return queue_open(&processor->queue, compute, error);
}

void processor_close(struct processor *processor)
{
    queue_close(&processor->queue);
    converter_close(&processor->converter);
    transparency_close(&processor->transparency);
    for (int i = 0; i < PROCESSOR_SURFACES; i++)
        surface_release(&processor->surfaces[i]);
    pool_clear(&processor->results);
    pool_clear(&processor->fallback_frames);
}

/* The buffer in which kernels see a frame that is not BGRA. */
static cl_mem raw_buffer(struct transit *transit, const struct frame *frame, struct error *error)
{
    return is_in_place(transit, frame->shape.format)
               ? frame->storage
               : queue_scratch(transit->queue, frame_shape_bytes(frame->shape), error);
}

static bool enqueue_input(struct transit *transit, struct error *error)
{
    const struct frame *input = transit->input;
    struct surface *first = &transit->uploaded.surface;
    *first = surface_over(input);
    if (is_direct(transit, input))
        return true;
    bool last = transit->branches->job->chain->chain.count == 0;
    if (!transit_next_target(transit, transit->branches, input->shape, last, &transit->uploaded,
                             error))
        return false;
    if (input->shape.format == PIXEL_BGRA)
        return surface_upload(first, transit->queue, input->data, error);
    cl_mem raw = raw_buffer(transit, input, error);
    return raw && (raw == input->storage || pinned_upload(input, transit->queue, raw, error)) &&
           converter_unpack(&transit->processor->converter, transit->queue, raw, input->shape,
                            first, error);
}

/* Scales the picture to the output's size. With `direct`, that goes straight into the output. */
static bool fit(struct transit *transit, const struct frame *output, int width, bool direct,
                struct surface *picture, struct error *error)
{
    struct surface before = *picture;
    if (direct)
        *picture = surface_over(output);
    return (direct || transit_next_surface(transit, output->shape, picture, error)) &&
           converter_fit(&transit->processor->converter, transit->queue, &before, width, picture,
                         error);
}

static bool enqueue_output(struct transit *transit, const struct branch *branch,
                           struct frame *output, struct error *error)
{
    struct picture_state picture = transit->current;
    struct surface *surface = &picture.surface;
    bool direct = is_direct(transit, output), opaque = picture.form == FORM_OPAQUE;
    if (branch_needs_fitting(branch, output)) {
        if (!transit_change_form(transit, &picture, FORM_PREMULTIPLIED, NULL, error) ||
            !fit(transit, output, branch_shown_width(branch, output), direct && opaque, surface,
                 error))
            return false;
        picture.is_cleared = false;
    }
    if (!transit_change_form(transit, &picture,
                             output->shape.transparent ? FORM_STRAIGHT : FORM_OPAQUE,
                             direct ? output : NULL, error))
        return false;
    if (direct)
        return surface->memory == output->storage ||
               fit(transit, output, surface->width, true, surface, error);
    if (output->shape.format == PIXEL_BGRA)
        return surface_download(surface, transit->queue, output->data, error);
    cl_mem raw = raw_buffer(transit, output, error);
    return raw &&
           converter_pack(&transit->processor->converter, transit->queue, surface, raw,
                          output->shape, error) &&
           (raw == output->storage || pinned_download(output, transit->queue, raw, error));
}

static bool enqueue_branch(struct transit *transit, struct branch *branch, struct error *error)
{
    transit->current = transit->uploaded;
    bool done = chain_run_enqueue(transit, branch, error);
    transit->queue->span = &branch->download;
    for (int i = 0; done && i < branch->output_count; i++)
        done = enqueue_output(transit, branch, branch->outputs[i], error);
    return done;
}

/* Lends the frames that kernels work on to the device, or takes them back. */
static bool hand_over(struct transit *transit,
                      bool (*hand)(const struct frame *, struct queue *, struct error *),
                      struct error *error)
{
    for (const struct branch *branch = transit->branches; branch < transit->branches + SIDES;
         branch++)
        for (int i = 0; i < branch->output_count; i++)
            if (is_in_place(transit, branch->outputs[i]->shape.format) &&
                !hand(branch->outputs[i], transit->queue, error))
                return false;
    return !is_in_place(transit, transit->input->shape.format) ||
           hand(transit->input, transit->queue, error);
}

static bool enqueue_transit(struct transit *transit, int count, struct error *error)
{
    transit->queue->span = &transit->upload;
    bool done = hand_over(transit, pinned_lend, error) && enqueue_input(transit, error) &&
                queue_flush(transit->queue, error);
    for (int i = 0; done && i < count; i++) {
        transit->uploaded_is_needed = i + 1 < count;
        done = enqueue_branch(transit, &transit->branches[i], error);
    }
    return done && hand_over(transit, pinned_reclaim, error);
}

/* A frame that has, or will have, the result in this shape. */
static struct frame *result_in(struct transit *transit, struct branch *branch,
                               struct frame_shape shape, struct error *error)
{
    if (shape.width == 0) {
        shape.width = frame_shape_width_for(branch->filtered, shape.pixel_aspect);
        shape.height = branch->filtered.height;
    }
    bool opaque = !branch->filtered.transparent;
    shape.transparent &= !opaque && shape.format == PIXEL_BGRA;
    for (int i = 0; i < branch->output_count; i++)
        if (frame_shape_equal(shape, branch->outputs[i]->shape))
            return frame_retain(branch->outputs[i]);
    /* Even with nothing to do, the way through a GPU is quicker than a copy by the host. */
    struct processor *processor = transit->processor;
    bool for_screen =
        processor->screen && shape.format == PIXEL_BGRA && !is_in_place(transit, PIXEL_BGRA);
    struct frame *output = for_screen ? pool_reuse(processor->screen, shape) : NULL;
    if (output)
        pool_trim(&processor->fallback_frames);
    if (!output && opaque && branch->job->chain->chain.count == 0 &&
        frame_shape_equal(shape, transit->input->shape))
        return frame_retain(transit->input);
    if (!output)
        output = pool_acquire(for_screen ? &processor->fallback_frames : &processor->results, shape,
                              error);
    if (output) {
        frame_inherit(output, transit->input);
        branch->outputs[branch->output_count++] = output;
    }
    return output;
}

static bool plan_branch(struct transit *transit, struct branch *branch, struct error *error)
{
    struct processor_job *job = branch->job;
    bool done = chain_reshape(&job->chain->chain, &branch->filtered, error);
    for (int i = 0; done && i < job->count; i++)
        done = (job->results[i] = result_in(transit, branch, job->shapes[i], error)) != NULL;
    return done;
}

static void take_times(struct transit *transit, struct branch *branch)
{
    struct stage_times *times = &branch->job->times;
    *times = (struct stage_times){.upload_ms = span_take_ms(&transit->upload),
                                  .download_ms = span_take_ms(&branch->download)};
    chain_run_take_times(branch, times);
}

bool processor_run(struct processor *processor, struct frame *input, struct processor_job *jobs,
                   int count, struct error *error)
{
    struct transit transit = {.processor = processor, .queue = &processor->queue, .input = input};
    transit.uploaded.form = input->shape.transparent ? FORM_STRAIGHT : FORM_OPAQUE;
    bool done = true, has_work = false;
    for (int i = 0; i < count; i++) {
        transit.branches[i] = (struct branch){.job = &jobs[i], .filtered = input->shape};
        memset(jobs[i].results, 0, sizeof jobs[i].results);
        done = done && plan_branch(&transit, &transit.branches[i], error);
        has_work |= transit.branches[i].output_count > 0;
    }
    if (done && has_work) {
        bool enqueued = enqueue_transit(&transit, count, error);
        processor->queue.span = NULL;
        /* Also after a failure: commands that are enqueued already still use the frames. */
        done = queue_finish(&processor->queue, error) && enqueued;
    }
    for (int i = 0; i < count; i++) {
        take_times(&transit, &transit.branches[i]);
        if (!done)
            processor_job_release(&jobs[i]);
    }
    for (int i = 0; i < PROCESSOR_SURFACES; i++)
        if (!transit.used[i])
            surface_release(&processor->surfaces[i]);
    return done;
}

void processor_job_release(struct processor_job *job)
{
    for (int i = 0; i < job->count; i++)
        frame_release(&job->results[i]);
}

static bool convert_black(struct processor *processor, struct frame_shape input,
                          struct processor_job *job, struct error *error)
{
    input.width = input.height = TINY_SIDE;
    struct frame *frame = pool_acquire(&processor->results, input, error);
    if (frame)
        memset(frame->data, 0, frame->bytes);
    bool done = frame && processor_run(processor, frame, job, 1, error);
    processor_job_release(job);
    frame_release(&frame);
    return done;
}

bool processor_warm_up(struct processor *processor, struct frame_shape input,
                       const struct frame_shape *shapes, int count, struct error *error)
{
    if (input.format == PIXEL_MJPEG)
        input.format = PIXEL_I422; /* as nearly all webcams send */
    const struct frame_shape bgra = {.format = PIXEL_BGRA};
    struct built_chain *empty = built_chain_create(&(struct chain){0}, error);
    struct processor_job unpack = {.chain = empty, .shapes = {bgra}, .count = 1},
                         pack = {.chain = empty, .count = count};
    for (int i = 0; i < count; i++) {
        pack.shapes[i] = shapes[i];
        pack.shapes[i].width = pack.shapes[i].height = shapes[i].width ? 2 * TINY_SIDE : TINY_SIDE;
    }
    bool done = empty &&
                (input.format == PIXEL_NONE || convert_black(processor, input, &unpack, error)) &&
                convert_black(processor, bgra, &pack, error);
    built_chain_free(&empty);
    return done;
}
