#include "filter/processor.h"

#include "base/numbers.h"
#include "compute/pinned.h"

#include <stdlib.h>
#include <string.h>

enum { TINY_SIDE = 2 };

/* One frame's way through the device. */
struct pass {
    struct processor *processor;
    struct queue *queue;
    bool bgra_in_place; /* kernels work on BGRA frames themselves, so those are not transferred */
    struct built_chain *built;
    struct frame *input;
    struct frame_shape filtered;                  /* the size and pixel aspect after the chain */
    struct frame *outputs[PROCESSOR_MAX_RESULTS]; /* those that the device has to fill */
    int output_count;

    struct surface current;        /* the picture so far */
    enum alpha_form form;          /* of that picture */
    bool used[PROCESSOR_SURFACES]; /* of the working surfaces */
    struct span upload, filters[CHAIN_CAPACITY], download;
};

bool processor_open(struct processor *processor, struct compute *compute, struct error *error)
{
    *processor = (struct processor){.results.allocator = pinned_allocator(compute),
                                    .stopgaps.allocator = pinned_allocator(compute)};
    return queue_open(&processor->queue, compute, error);
}

void processor_close(struct processor *processor)
{
    queue_close(&processor->queue);
    converter_close(&processor->converter);
    transparency_close(&processor->transparency);
    for (int i = 0; i < COUNT_OF(processor->surfaces); i++)
        surface_release(&processor->surfaces[i]);
    for (int i = 0; i < PROCESSOR_MAX_RESULTS; i++)
        surface_release(&processor->fitted[i]);
    pool_clear(&processor->results);
    pool_clear(&processor->stopgaps);
}

static struct surface surface_over(const struct frame *frame)
{
    return (struct surface){frame->storage, frame->shape.width, frame->shape.height};
}

static int shown_width(const struct pass *pass, const struct frame *output)
{
    return frame_shape_width_for(pass->filtered, output->shape.pixel_aspect);
}

static bool needs_fitting(const struct pass *pass, const struct frame *output)
{
    return output->shape.width != pass->filtered.width ||
           output->shape.height != pass->filtered.height ||
           shown_width(pass, output) != output->shape.width;
}

static bool has_size(const struct surface *surface, struct frame_shape shape)
{
    return surface->memory && surface->width == shape.width && surface->height == shape.height;
}

/* A working surface of the right size if there is one, or else one that this frame has not used. */
static int spare_surface(const struct pass *pass, struct frame_shape shape)
{
    const struct surface *surfaces = pass->processor->surfaces;
    int unused = 0;
    for (int i = COUNT_OF(pass->used) - 1; i >= 0; i--) {
        if (has_size(&surfaces[i], shape) && surfaces[i].memory != pass->current.memory)
            return i;
        unused = pass->used[i] ? unused : i;
    }
    return unused;
}

/* Where the next step writes: if it is the last, straight into a result that can take it. */
static bool next_surface(struct pass *pass, struct frame_shape shape, bool last,
                         struct surface *next, struct error *error)
{
    last &= pass->form == FORM_OPAQUE;
    for (int i = 0; last && pass->bgra_in_place && i < pass->output_count; i++) {
        *next = surface_over(pass->outputs[i]);
        if (pass->outputs[i]->shape.format == PIXEL_BGRA && !needs_fitting(pass, pass->outputs[i]))
            return true;
    }
    int index = spare_surface(pass, shape);
    struct surface *spare = &pass->processor->surfaces[index];
    pass->used[index] = true;
    bool reserved = surface_reserve(spare, pass->queue->compute, shape.width, shape.height, error);
    *next = *spare;
    return reserved;
}

static bool is_in_place(const struct pass *pass, const struct frame *frame)
{
    return compute_works_in_place(pass->queue->compute, frame->shape.format);
}

/* The buffer in which kernels see a frame that is not BGRA. */
static cl_mem raw_buffer(struct pass *pass, const struct frame *frame, struct error *error)
{
    return is_in_place(pass, frame)
               ? frame->storage
               : queue_scratch(pass->queue, frame_shape_bytes(frame->shape), error);
}

static bool enqueue_input(struct pass *pass, struct error *error)
{
    const struct frame *input = pass->input;
    bool bgra = input->shape.format == PIXEL_BGRA;
    pass->current = surface_over(input);
    if (bgra && pass->bgra_in_place)
        return true;
    struct surface first;
    if (!next_surface(pass, input->shape, pass->built->chain.count == 0, &first, error))
        return false;
    pass->current = first;
    if (bgra)
        return surface_upload(&first, pass->queue, input->data, error);
    cl_mem raw = raw_buffer(pass, input, error);
    return raw && (is_in_place(pass, input) || pinned_upload(input, pass->queue, raw, error)) &&
           converter_unpack(&pass->processor->converter, pass->queue, raw, input->shape, &first,
                            error);
}

/* Leaves the result in a working surface, which is never the current picture. */
static bool change_form(struct pass *pass, struct surface *picture, enum alpha_form from,
                        enum alpha_form to, struct error *error)
{
    struct surface before = *picture;
    struct frame_shape shape = {.width = before.width, .height = before.height};
    return next_surface(pass, shape, false, picture, error) &&
           transparency_convert(&pass->processor->transparency, pass->queue, &before, from, picture,
                                to, error);
}

/* Gives a transparent picture the form that the filter needs. */
static bool prepare_alpha(struct pass *pass, enum alpha_use use, struct error *error)
{
    enum alpha_form before = pass->form;
    if (before == FORM_OPAQUE || use == ALPHA_MOVED)
        return true;
    pass->form = use == ALPHA_KEPT ? FORM_STRAIGHT : FORM_PREMULTIPLIED;
    return change_form(pass, &pass->current, before, pass->form, error);
}

static bool enqueue_filters(struct pass *pass, struct error *error)
{
    struct frame_shape shape = pass->input->shape;
    int count = pass->built->chain.count;
    for (int i = 0; i < count; i++) {
        struct filter *filter = &pass->built->filters[i];
        filter->live = pass->processor->live;
        if (pass->input->take != pass->processor->take)
            filter->age = 0;
        pass->queue->span = &pass->filters[i];
        struct surface next;
        if (!filter_reshape(&filter->spec, &shape, error) ||
            !prepare_alpha(pass, filter->spec.type->alpha, error) ||
            !next_surface(pass, shape, i == count - 1, &next, error))
            return false;
        if (pass->form != FORM_OPAQUE && filter->spec.type->alpha == ALPHA_IGNORED
                ? !transparency_filter(&pass->processor->transparency, filter, pass->queue,
                                       &pass->current, &next, error)
                : !filter_enqueue(filter, pass->queue, &pass->current, &next, error))
            return false;
        pass->current = next;
    }
    pass->processor->take = pass->input->take;
    return true;
}

/* Scales the picture to the output's size, straight into the output where it can be there. */
static bool fit(struct pass *pass, int index, struct surface *picture, bool last,
                struct error *error)
{
    const struct frame *output = pass->outputs[index];
    struct surface before = *picture, *fitted = &pass->processor->fitted[index];
    *picture = surface_over(output);
    if (!last) {
        if (!surface_reserve(fitted, pass->queue->compute, picture->width, picture->height, error))
            return false;
        *picture = *fitted;
    }
    return converter_fit(&pass->processor->converter, pass->queue, &before,
                         shown_width(pass, output), picture, error);
}

static bool enqueue_output(struct pass *pass, int index, struct error *error)
{
    struct converter *converter = &pass->processor->converter;
    struct frame *output = pass->outputs[index];
    bool bgra = output->shape.format == PIXEL_BGRA;
    struct surface picture = pass->current;
    enum alpha_form form = output->shape.transparent ? FORM_STRAIGHT : FORM_OPAQUE;
    if (pass->form != FORM_OPAQUE && !change_form(pass, &picture, pass->form, form, error))
        return false;
    /* Without a download, a BGRA result that the last step did not write takes one more step. */
    bool direct = bgra && pass->bgra_in_place;
    if ((needs_fitting(pass, output) || (direct && picture.memory != output->storage)) &&
        !fit(pass, index, &picture, direct, error))
        return false;
    if (bgra)
        return pass->bgra_in_place || surface_download(&picture, pass->queue, output->data, error);
    cl_mem raw = raw_buffer(pass, output, error);
    return raw && converter_pack(converter, pass->queue, &picture, raw, output->shape, error) &&
           (is_in_place(pass, output) || pinned_download(output, pass->queue, raw, error));
}

static bool hand_over(struct pass *pass,
                      bool (*hand)(const struct frame *, struct queue *, struct error *),
                      struct error *error)
{
    for (int i = 0; i < pass->output_count; i++)
        if (is_in_place(pass, pass->outputs[i]) && !hand(pass->outputs[i], pass->queue, error))
            return false;
    return !is_in_place(pass, pass->input) || hand(pass->input, pass->queue, error);
}

static bool enqueue_pass(struct pass *pass, struct error *error)
{
    pass->queue->span = &pass->upload;
    if (!hand_over(pass, pinned_lend, error) || !enqueue_input(pass, error))
        return false;
    if (!queue_flush(pass->queue, error) || !enqueue_filters(pass, error))
        return false;
    pass->queue->span = &pass->download;
    for (int i = 0; i < pass->output_count; i++)
        if (!enqueue_output(pass, i, error))
            return false;
    return hand_over(pass, pinned_reclaim, error);
}

/* A frame that has, or will have, the result in this shape. */
static struct frame *result_in(struct pass *pass, struct frame_shape shape, struct error *error)
{
    if (shape.width == 0) {
        shape.width = frame_shape_width_for(pass->filtered, shape.pixel_aspect);
        shape.height = pass->filtered.height;
    }
    shape.transparent &= pass->form != FORM_OPAQUE && shape.format == PIXEL_BGRA;
    for (int i = 0; i < pass->output_count; i++)
        if (frame_shape_equal(shape, pass->outputs[i]->shape))
            return frame_retain(pass->outputs[i]);
    /* Even with nothing to do, the way through a GPU is quicker than a copy by the host. */
    struct processor *processor = pass->processor;
    bool for_screen = processor->screen && !pass->bgra_in_place && shape.format == PIXEL_BGRA;
    struct frame *output = for_screen ? pool_reuse(processor->screen, shape) : NULL;
    if (output)
        pool_trim(&processor->stopgaps);
    if (!output && pass->built->chain.count == 0 && pass->form == FORM_OPAQUE &&
        frame_shape_equal(shape, pass->input->shape))
        return frame_retain(pass->input);
    if (!output)
        output =
            pool_acquire(for_screen ? &processor->stopgaps : &processor->results, shape, error);
    if (output) {
        frame_inherit(output, pass->input);
        pass->outputs[pass->output_count++] = output;
    }
    return output;
}

static void take_times(struct pass *pass, struct stage_times *times)
{
    *times = (struct stage_times){.upload_ms = span_take_ms(&pass->upload),
                                  .download_ms = span_take_ms(&pass->download)};
    for (int i = 0; i < pass->built->chain.count; i++) {
        times->each_ms[i] = span_take_ms(&pass->filters[i]);
        times->filter_ms += times->each_ms[i];
    }
}

bool processor_run_for(struct processor *processor, struct built_chain *built, struct frame *input,
                       const struct frame_shape *shapes, int count, struct frame **results,
                       struct stage_times *times, struct error *error)
{
    struct pass pass = {.processor = processor,
                        .queue = &processor->queue,
                        .bgra_in_place =
                            compute_works_in_place(processor->queue.compute, PIXEL_BGRA),
                        .built = built,
                        .input = input,
                        .filtered = input->shape,
                        .form = input->shape.transparent ? FORM_STRAIGHT : FORM_OPAQUE};
    bool done = chain_reshape(&built->chain, &pass.filtered, error);
    for (int i = 0; i < count; i++) {
        results[i] = done ? result_in(&pass, shapes[i], error) : NULL;
        done = results[i] != NULL;
    }
    if (done && pass.output_count > 0) {
        bool enqueued = enqueue_pass(&pass, error);
        processor->queue.span = NULL;
        /* Also after a failure: commands already enqueued still use the frames. */
        done = queue_finish(&processor->queue, error) && enqueued;
    }
    for (int i = 0; !done && i < count; i++)
        frame_release(&results[i]);
    for (int i = 0; i < COUNT_OF(pass.used); i++)
        if (!pass.used[i])
            surface_release(&processor->surfaces[i]);
    take_times(&pass, times);
    return done;
}

struct frame *processor_run(struct processor *processor, struct built_chain *built,
                            struct frame *input, struct stage_times *times, struct error *error)
{
    struct frame *result;
    processor_run_for(processor, built, input, &(struct frame_shape){.format = PIXEL_BGRA}, 1,
                      &result, times, error);
    return result;
}

static bool convert_black(struct processor *processor, struct frame_shape input,
                          const struct frame_shape *shapes, int count, struct error *error)
{
    input.width = input.height = TINY_SIDE;
    struct frame *frame = pool_acquire(&processor->results, input, error);
    if (!frame)
        return false;
    memset(frame->data, 0, frame->bytes);
    struct frame *results[PROCESSOR_MAX_RESULTS];
    struct stage_times times;
    bool done = processor_run_for(processor, &(struct built_chain){0}, frame, shapes, count,
                                  results, &times, error);
    for (int i = 0; i < count; i++)
        frame_release(&results[i]);
    frame_release(&frame);
    return done;
}

bool processor_rehearse(struct processor *processor, const struct chain *chain,
                        struct frame_shape input, const struct frame_shape *shapes, int count,
                        struct error *error)
{
    if (input.format == PIXEL_MJPEG)
        input.format = PIXEL_I422; /* as nearly all webcams send */
    struct frame_shape filtered = input, tiny[PROCESSOR_MAX_RESULTS];
    if (input.format == PIXEL_NONE || !chain_reshape(chain, &filtered, error))
        return true; /* the first frame will tell */
    for (int i = 0; i < count; i++) {
        tiny[i] = shapes[i];
        bool fitted = tiny[i].width > 0 &&
                      (tiny[i].width != filtered.width || tiny[i].height != filtered.height);
        tiny[i].width = tiny[i].height = fitted ? 2 * TINY_SIDE : TINY_SIDE;
    }
    if (chain->count == 0)
        return convert_black(processor, input, tiny, count, error);
    const struct frame_shape bgra = {.format = PIXEL_BGRA};
    return convert_black(processor, input, &bgra, 1, error) &&
           convert_black(processor, bgra, tiny, count, error);
}

void built_chain_free(struct built_chain **built)
{
    for (int i = 0; *built && i < (*built)->chain.count; i++)
        filter_close(&(*built)->filters[i]);
    free(*built);
    *built = NULL;
}
