#include "filter/processor.h"

#include "compute/pinned.h"

#include <stdlib.h>

/* One frame's way through the device. */
struct pass {
    struct processor *processor;
    struct queue *queue;
    bool in_place; /* kernels work on the frames themselves, so nothing is transferred */
    const struct built_chain *built;
    struct frame *input;
    struct frame *outputs[PROCESSOR_MAX_RESULTS]; /* those that the device has to fill */
    int output_count;

    struct surface current; /* the picture so far */
    struct span upload, filter, download;
};

bool processor_open(struct processor *processor, struct compute *compute, struct error *error)
{
    *processor = (struct processor){.results.allocator = pinned_allocator(compute)};
    return queue_open(&processor->queue, compute, error);
}

void processor_close(struct processor *processor)
{
    queue_close(&processor->queue);
    converter_close(&processor->converter);
    surface_release(&processor->surfaces[0]);
    surface_release(&processor->surfaces[1]);
    for (int i = 0; i < PROCESSOR_MAX_RESULTS; i++)
        surface_release(&processor->fitted[i]);
    pool_clear(&processor->results);
}

static struct surface surface_over(const struct frame *frame)
{
    return (struct surface){frame->storage, frame->shape.width, frame->shape.height};
}

static bool has_size_of(const struct frame *frame, const struct surface *surface)
{
    return frame->shape.width == surface->width && frame->shape.height == surface->height;
}

static int shown_width(const struct pass *pass, const struct frame *output)
{
    return frame_shape_width_for(pass->input->shape, output->shape.pixel_aspect);
}

static bool needs_fitting(const struct pass *pass, const struct frame *output)
{
    return !has_size_of(output, &pass->current) || shown_width(pass, output) != output->shape.width;
}

/* Where the next step writes: if it is the last, straight into a result that can take it, or else
 * into whichever working surface is not the current one. */
static bool next_surface(struct pass *pass, bool last, struct surface *next, struct error *error)
{
    const struct surface *current = &pass->current;
    for (int i = 0; last && pass->in_place && i < pass->output_count; i++) {
        *next = surface_over(pass->outputs[i]);
        if (pass->outputs[i]->shape.format == PIXEL_BGRA && !needs_fitting(pass, pass->outputs[i]))
            return true;
    }
    struct surface *spare = pass->processor->surfaces;
    if (current->memory && spare->memory == current->memory)
        spare++;
    bool reserved =
        surface_reserve(spare, pass->queue->compute, current->width, current->height, error);
    *next = *spare;
    return reserved;
}

/* The buffer in which kernels see a frame that is not BGRA. */
static cl_mem raw_buffer(struct pass *pass, const struct frame *frame, struct error *error)
{
    return pass->in_place ? frame->storage
                          : queue_scratch(pass->queue, frame_shape_bytes(frame->shape), error);
}

static bool enqueue_input(struct pass *pass, struct error *error)
{
    const struct frame *input = pass->input;
    bool bgra = input->shape.format == PIXEL_BGRA;
    pass->current = surface_over(input);
    if (bgra && pass->in_place)
        return true;
    struct surface first;
    if (!next_surface(pass, pass->built->chain.count == 0, &first, error))
        return false;
    pass->current = first;
    if (bgra)
        return surface_upload(&first, pass->queue, input->data, error);
    cl_mem raw = raw_buffer(pass, input, error);
    return raw && (pass->in_place || pinned_upload(input, pass->queue, raw, error)) &&
           converter_unpack(&pass->processor->converter, pass->queue, raw, input->shape, &first,
                            error);
}

static bool enqueue_filters(struct pass *pass, struct error *error)
{
    int count = pass->built->chain.count;
    for (int i = 0; i < count; i++) {
        struct surface next;
        if (!next_surface(pass, i == count - 1, &next, error) ||
            !filter_enqueue(&pass->built->filters[i], pass->queue, &pass->current, &next, error))
            return false;
        pass->current = next;
    }
    return true;
}

static bool enqueue_output(struct pass *pass, int index, struct error *error)
{
    struct converter *converter = &pass->processor->converter;
    struct frame *output = pass->outputs[index];
    bool bgra = output->shape.format == PIXEL_BGRA;
    struct surface picture = pass->current;
    if (needs_fitting(pass, output)) {
        picture = surface_over(output);
        if (!bgra || !pass->in_place) {
            struct surface *fitted = &pass->processor->fitted[index];
            if (!surface_reserve(fitted, pass->queue->compute, picture.width, picture.height,
                                 error))
                return false;
            picture = *fitted;
        }
        if (!converter_fit(converter, pass->queue, &pass->current, shown_width(pass, output),
                           &picture, error))
            return false;
    }
    if (bgra)
        return pass->in_place || surface_download(&picture, pass->queue, output->data, error);
    cl_mem raw = raw_buffer(pass, output, error);
    return raw && converter_pack(converter, pass->queue, &picture, raw, output->shape, error) &&
           (pass->in_place || pinned_download(output, pass->queue, raw, error));
}

static bool hand_over(struct pass *pass,
                      bool (*hand)(const struct frame *, struct queue *, struct error *),
                      struct error *error)
{
    for (int i = 0; pass->in_place && i < pass->output_count; i++)
        if (!hand(pass->outputs[i], pass->queue, error))
            return false;
    return !pass->in_place || hand(pass->input, pass->queue, error);
}

static bool enqueue_pass(struct pass *pass, struct error *error)
{
    pass->queue->span = &pass->upload;
    if (!hand_over(pass, pinned_lend, error) || !enqueue_input(pass, error))
        return false;
    pass->queue->span = &pass->filter;
    if (!enqueue_filters(pass, error))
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
        shape.width = frame_shape_width_for(pass->input->shape, shape.pixel_aspect);
        shape.height = pass->input->shape.height;
    }
    if (pass->built->chain.count == 0 && frame_shape_equal(shape, pass->input->shape))
        return frame_retain(pass->input);
    for (int i = 0; i < pass->output_count; i++)
        if (frame_shape_equal(shape, pass->outputs[i]->shape))
            return frame_retain(pass->outputs[i]);
    struct frame *output = pool_acquire(&pass->processor->results, shape, error);
    if (output) {
        frame_inherit(output, pass->input);
        pass->outputs[pass->output_count++] = output;
    }
    return output;
}

bool processor_run_for(struct processor *processor, const struct built_chain *built,
                       struct frame *input, const struct frame_shape *shapes, int count,
                       struct frame **results, struct stage_times *times, struct error *error)
{
    struct pass pass = {.processor = processor,
                        .queue = &processor->queue,
                        .in_place = processor->queue.compute->shares_frames,
                        .built = built,
                        .input = input};
    bool done = true;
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
    *times = (struct stage_times){span_take_ms(&pass.upload), span_take_ms(&pass.filter),
                                  span_take_ms(&pass.download)};
    return done;
}

struct frame *processor_run(struct processor *processor, const struct built_chain *built,
                            struct frame *input, struct stage_times *times, struct error *error)
{
    struct frame *result;
    processor_run_for(processor, built, input, &(struct frame_shape){.format = PIXEL_BGRA}, 1,
                      &result, times, error);
    return result;
}

void built_chain_free(struct built_chain **built)
{
    for (int i = 0; *built && i < (*built)->chain.count; i++)
        filter_close(&(*built)->filters[i]);
    free(*built);
    *built = NULL;
}
