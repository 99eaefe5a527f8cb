#include "pipeline/engine/processor.h"

#include "base/numbers.h"
#include "compute/pinned.h"

#include <string.h>

enum { TINY_SIDE = 2 };

struct picture_state {
    struct surface surface;
    enum alpha_form form;
};

/* One job's part of a pass. */
struct branch {
    struct processor_job *job;
    struct frame_shape filtered;                  /* the size and pixel aspect after the chain */
    struct frame *outputs[PROCESSOR_MAX_RESULTS]; /* the results that the device has to fill */
    int output_count;
    cl_mem analyses[CHAIN_CAPACITY][ANALYSES]; /* of each filter's input */
    struct span filters[CHAIN_CAPACITY], download;
};

/* One frame's way through the device. */
struct pass {
    struct processor *processor;
    struct queue *queue;
    struct frame *input;
    struct branch branches[SIDES];
    struct span upload;

    struct picture_state uploaded, current;
    bool uploaded_is_needed;       /* by a branch that is still to come */
    bool used[PROCESSOR_SURFACES]; /* of the working surfaces */
};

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

static struct surface surface_over(const struct frame *frame)
{
    return (struct surface){frame->storage, frame->shape.width, frame->shape.height};
}

/* Whether kernels work on such frames themselves, so that nothing is transferred. */
static bool is_in_place(const struct pass *pass, enum pixel_format format)
{
    return compute_works_in_place(pass->queue->compute, format);
}

static bool is_direct(const struct pass *pass, const struct frame *frame)
{
    return frame->shape.format == PIXEL_BGRA && is_in_place(pass, PIXEL_BGRA);
}

static int shown_width(const struct branch *branch, const struct frame *output)
{
    return frame_shape_width_for(branch->filtered, output->shape.pixel_aspect);
}

static bool needs_fitting(const struct branch *branch, const struct frame *output)
{
    return output->shape.width != branch->filtered.width ||
           output->shape.height != branch->filtered.height ||
           shown_width(branch, output) != output->shape.width;
}

/* Replaces `surface`, which the next command reads, by a working surface for it to write. That is a
 * free one of the right size, or else one that this frame has not used. */
static bool next_surface(struct pass *pass, struct frame_shape shape, struct surface *surface,
                         struct error *error)
{
    struct surface *surfaces = pass->processor->surfaces;
    int index = 0;
    for (int i = PROCESSOR_SURFACES - 1; i >= 0; i--) {
        cl_mem memory = surfaces[i].memory;
        bool is_free = memory != surface->memory && memory != pass->current.surface.memory &&
                       !(pass->uploaded_is_needed && memory == pass->uploaded.surface.memory);
        bool fits =
            memory && surfaces[i].width == shape.width && surfaces[i].height == shape.height;
        if (!pass->used[i] && (is_free || !memory))
            index = i;
        if (fits && is_free) {
            index = i;
            break;
        }
    }
    pass->used[index] = true;
    bool reserved =
        surface_reserve(&surfaces[index], pass->queue->compute, shape.width, shape.height, error);
    *surface = surfaces[index];
    return reserved;
}

/* The same, but the last step of a branch writes straight into a result that can take it. */
static bool next_target(struct pass *pass, const struct branch *branch, struct frame_shape shape,
                        bool last, struct surface *surface, struct error *error)
{
    for (int i = 0; last && pass->current.form == FORM_OPAQUE && i < branch->output_count; i++) {
        if (is_direct(pass, branch->outputs[i]) && !needs_fitting(branch, branch->outputs[i])) {
            *surface = surface_over(branch->outputs[i]);
            return true;
        }
    }
    return next_surface(pass, shape, surface, error);
}

/* The buffer in which kernels see a frame that is not BGRA. */
static cl_mem raw_buffer(struct pass *pass, const struct frame *frame, struct error *error)
{
    return is_in_place(pass, frame->shape.format)
               ? frame->storage
               : queue_scratch(pass->queue, frame_shape_bytes(frame->shape), error);
}

static bool enqueue_input(struct pass *pass, struct error *error)
{
    const struct frame *input = pass->input;
    struct surface *first = &pass->uploaded.surface;
    *first = surface_over(input);
    if (is_direct(pass, input))
        return true;
    bool last = pass->branches->job->chain->chain.count == 0;
    if (!next_target(pass, pass->branches, input->shape, last, first, error))
        return false;
    if (input->shape.format == PIXEL_BGRA)
        return surface_upload(first, pass->queue, input->data, error);
    cl_mem raw = raw_buffer(pass, input, error);
    return raw && (raw == input->storage || pinned_upload(input, pass->queue, raw, error)) &&
           converter_unpack(&pass->processor->converter, pass->queue, raw, input->shape, first,
                            error);
}

/* An opaque picture stays as it is. */
static bool change_form(struct pass *pass, struct picture_state *picture, enum alpha_form form,
                        struct error *error)
{
    struct picture_state before = *picture;
    if (before.form == FORM_OPAQUE)
        return true;
    picture->form = form;
    struct frame_shape shape = {.width = before.surface.width, .height = before.surface.height};
    return next_surface(pass, shape, &picture->surface, error) &&
           transparency_convert(&pass->processor->transparency, pass->queue, &before.surface,
                                before.form, &picture->surface, form, error);
}

/* A user's kernel does not say what it does, so it is tried. One that changes each pixel where it
 * is leaves alpha as it was. */
static bool find_alpha_use(struct pass *pass, struct step *step, enum alpha_use *use,
                           struct error *error)
{
    struct filter *filter = &step->parts[STEP_FILTER];
    const struct surface *picture = &pass->current.surface;
    *use = filter_alpha_use(&filter->spec);
    if (!filter->spec.type->from_user || pass->current.form == FORM_OPAQUE)
        return true;
    if ((step->tested_size.width != picture->width ||
         step->tested_size.height != picture->height) &&
        !transparency_test_spreading(&pass->processor->transparency, filter,
                                     &(struct frame_context){.queue = pass->queue, .from = picture},
                                     &step->spreads, error))
        return false;
    step->tested_size = (struct dimensions){picture->width, picture->height};
    *use = step->spreads ? ALPHA_IGNORED : ALPHA_KEPT;
    return true;
}

static bool enqueue_step(struct pass *pass, struct branch *branch, int index,
                         struct frame_shape *shape, struct error *error)
{
    struct built_chain *built = branch->job->chain;
    struct step *step = &built->steps[index];
    struct filter *filter = &step->parts[STEP_FILTER];
    for (int i = 0; pass->input->segment != built->segment && i < STEP_PARTS; i++)
        step->parts[i].age = 0;
    enum alpha_use use;
    if (!find_alpha_use(pass, step, &use, error))
        return false;
    if (use != ALPHA_MOVED &&
        !change_form(pass, &pass->current, use == ALPHA_KEPT ? FORM_STRAIGHT : FORM_PREMULTIPLIED,
                     error))
        return false;

    struct surface next = pass->current.surface;
    struct frame_context frame = {.queue = pass->queue,
                                  .from = &pass->current.surface,
                                  .to = &next,
                                  .time = pass->input->time,
                                  .pixel_aspect = shape->pixel_aspect,
                                  .notices = pass->processor->notices,
                                  .live = pass->processor->live,
                                  .transparent = pass->current.form != FORM_OPAQUE};
    memcpy(frame.analyses, branch->analyses[index], sizeof frame.analyses);
    bool done = filter_reshape(&filter->spec, shape, error) &&
                next_target(pass, branch, *shape, index == built->chain.count - 1, &next, error) &&
                step_analyse(step, &frame, error) &&
                (frame.transparent && use == ALPHA_IGNORED
                     ? transparency_filter(&pass->processor->transparency, filter, &frame, error)
                     : filter_enqueue(filter, &frame, error));
    memcpy(branch->analyses[index], frame.analyses, sizeof frame.analyses);
    pass->current.surface = next;
    return done;
}

/* Scales the picture to the output's size. With `direct`, that goes straight into the output. */
static bool fit(struct pass *pass, const struct frame *output, int width, bool direct,
                struct surface *picture, struct error *error)
{
    struct surface before = *picture;
    if (direct)
        *picture = surface_over(output);
    return (direct || next_surface(pass, output->shape, picture, error)) &&
           converter_fit(&pass->processor->converter, pass->queue, &before, width, picture, error);
}

static bool enqueue_output(struct pass *pass, const struct branch *branch, struct frame *output,
                           struct error *error)
{
    struct picture_state picture = pass->current;
    struct surface *surface = &picture.surface;
    bool direct = is_direct(pass, output), opaque = picture.form == FORM_OPAQUE;
    if (needs_fitting(branch, output) &&
        !(change_form(pass, &picture, FORM_PREMULTIPLIED, error) &&
          fit(pass, output, shown_width(branch, output), direct && opaque, surface, error)))
        return false;
    if (!change_form(pass, &picture, output->shape.transparent ? FORM_STRAIGHT : FORM_OPAQUE,
                     error))
        return false;
    if (direct)
        return surface->memory == output->storage ||
               fit(pass, output, surface->width, true, surface, error);
    if (output->shape.format == PIXEL_BGRA)
        return surface_download(surface, pass->queue, output->data, error);
    cl_mem raw = raw_buffer(pass, output, error);
    return raw &&
           converter_pack(&pass->processor->converter, pass->queue, surface, raw, output->shape,
                          error) &&
           (raw == output->storage || pinned_download(output, pass->queue, raw, error));
}

/* For as long as two chains begin alike, their filters see the same pictures. */
static void share_analyses(struct branch *branch, const struct branch *first)
{
    const struct chain *own = &branch->job->chain->chain, *other = &first->job->chain->chain;
    for (int i = 0; i < min_int(own->count, other->count); i++) {
        memcpy(branch->analyses[i], first->analyses[i], sizeof branch->analyses[i]);
        if (!filter_spec_equal(&own->specs[i], &other->specs[i]))
            break;
    }
}

static bool enqueue_branch(struct pass *pass, struct branch *branch, struct error *error)
{
    if (branch != pass->branches)
        share_analyses(branch, pass->branches);
    pass->current = pass->uploaded;
    struct frame_shape shape = pass->input->shape;
    bool done = true;
    for (int i = 0; done && i < branch->job->chain->chain.count; i++) {
        pass->queue->span = &branch->filters[i];
        done = enqueue_step(pass, branch, i, &shape, error);
    }
    pass->queue->span = &branch->download;
    for (int i = 0; done && i < branch->output_count; i++)
        done = enqueue_output(pass, branch, branch->outputs[i], error);
    return done;
}

/* Lends the frames that kernels work on to the device, or takes them back. */
static bool hand_over(struct pass *pass,
                      bool (*hand)(const struct frame *, struct queue *, struct error *),
                      struct error *error)
{
    for (const struct branch *branch = pass->branches; branch < pass->branches + SIDES; branch++)
        for (int i = 0; i < branch->output_count; i++)
            if (is_in_place(pass, branch->outputs[i]->shape.format) &&
                !hand(branch->outputs[i], pass->queue, error))
                return false;
    return !is_in_place(pass, pass->input->shape.format) || hand(pass->input, pass->queue, error);
}

static bool enqueue_pass(struct pass *pass, int count, struct error *error)
{
    pass->queue->span = &pass->upload;
    bool done = hand_over(pass, pinned_lend, error) && enqueue_input(pass, error) &&
                queue_flush(pass->queue, error);
    for (int i = 0; done && i < count; i++) {
        pass->uploaded_is_needed = i + 1 < count;
        done = enqueue_branch(pass, &pass->branches[i], error);
    }
    return done && hand_over(pass, pinned_reclaim, error);
}

/* A frame that has, or will have, the result in this shape. */
static struct frame *result_in(struct pass *pass, struct branch *branch, struct frame_shape shape,
                               struct error *error)
{
    if (shape.width == 0) {
        shape.width = frame_shape_width_for(branch->filtered, shape.pixel_aspect);
        shape.height = branch->filtered.height;
    }
    bool opaque = pass->uploaded.form == FORM_OPAQUE;
    shape.transparent &= !opaque && shape.format == PIXEL_BGRA;
    for (int i = 0; i < branch->output_count; i++)
        if (frame_shape_equal(shape, branch->outputs[i]->shape))
            return frame_retain(branch->outputs[i]);
    /* Even with nothing to do, the way through a GPU is quicker than a copy by the host. */
    struct processor *processor = pass->processor;
    bool for_screen =
        processor->screen && shape.format == PIXEL_BGRA && !is_in_place(pass, PIXEL_BGRA);
    struct frame *output = for_screen ? pool_reuse(processor->screen, shape) : NULL;
    if (output)
        pool_trim(&processor->fallback_frames);
    if (!output && opaque && branch->job->chain->chain.count == 0 &&
        frame_shape_equal(shape, pass->input->shape))
        return frame_retain(pass->input);
    if (!output)
        output = pool_acquire(for_screen ? &processor->fallback_frames : &processor->results, shape,
                              error);
    if (output) {
        frame_inherit(output, pass->input);
        branch->outputs[branch->output_count++] = output;
    }
    return output;
}

static bool plan_branch(struct pass *pass, struct branch *branch, struct error *error)
{
    struct processor_job *job = branch->job;
    bool done = chain_reshape(&job->chain->chain, &branch->filtered, error);
    for (int i = 0; done && i < job->count; i++)
        done = (job->results[i] = result_in(pass, branch, job->shapes[i], error)) != NULL;
    return done;
}

static void take_times(struct pass *pass, struct branch *branch)
{
    struct stage_times *times = &branch->job->times;
    *times = (struct stage_times){.upload_ms = span_take_ms(&pass->upload),
                                  .download_ms = span_take_ms(&branch->download)};
    for (int i = 0; i < branch->job->chain->chain.count; i++) {
        times->each_ms[i] = span_take_ms(&branch->filters[i]);
        times->filter_ms += times->each_ms[i];
    }
}

bool processor_run(struct processor *processor, struct frame *input, struct processor_job *jobs,
                   int count, struct error *error)
{
    struct pass pass = {.processor = processor, .queue = &processor->queue, .input = input};
    pass.current.form = pass.uploaded.form = input->shape.transparent ? FORM_STRAIGHT : FORM_OPAQUE;
    bool done = true, has_work = false;
    for (int i = 0; i < count; i++) {
        pass.branches[i] = (struct branch){.job = &jobs[i], .filtered = input->shape};
        memset(jobs[i].results, 0, sizeof jobs[i].results);
        done = done && plan_branch(&pass, &pass.branches[i], error);
        has_work |= pass.branches[i].output_count > 0;
    }
    if (done && has_work) {
        bool enqueued = enqueue_pass(&pass, count, error);
        processor->queue.span = NULL;
        /* Also after a failure: commands that are enqueued already still use the frames. */
        done = queue_finish(&processor->queue, error) && enqueued;
    }
    for (int i = 0; i < count; i++) {
        jobs[i].chain->segment = input->segment;
        take_times(&pass, &pass.branches[i]);
        if (!done)
            processor_job_release(&jobs[i]);
    }
    for (int i = 0; i < PROCESSOR_SURFACES; i++)
        if (!pass.used[i])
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
