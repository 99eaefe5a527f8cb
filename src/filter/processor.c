#include "filter/processor.h"

#include "compute/pinned.h"

#include <stdlib.h>

struct stage_spans {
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
    surface_release(&processor->surfaces[0]);
    surface_release(&processor->surfaces[1]);
    pool_clear(&processor->results);
}

static struct surface surface_over(const struct frame *frame)
{
    return (struct surface){frame->storage, frame->shape.width, frame->shape.height};
}

/* Makes `next` whichever of the two working surfaces is not `current`. */
static bool next_surface(struct processor *processor, const struct surface *current,
                         struct surface *next, struct error *error)
{
    struct surface *spare = processor->surfaces;
    if (current->memory && spare->memory == current->memory)
        spare++;
    bool reserved =
        surface_reserve(spare, processor->queue.compute, current->width, current->height, error);
    *next = *spare;
    return reserved;
}

/* Leaves the result in `current`, which is `last` if that is given. */
static bool enqueue_filters(struct processor *processor, const struct built_chain *built,
                            struct surface *current, const struct surface *last,
                            struct error *error)
{
    for (int i = 0; i < built->chain.count; i++) {
        struct surface next;
        if (last && i == built->chain.count - 1)
            next = *last;
        else if (!next_surface(processor, current, &next, error))
            return false;
        if (!filter_enqueue(&built->filters[i], &processor->queue, current, &next, error))
            return false;
        *current = next;
    }
    return true;
}

static bool enqueue_with_transfers(struct processor *processor, const struct built_chain *built,
                                   const struct frame *input, struct frame *output,
                                   struct stage_spans *spans, struct error *error)
{
    struct queue *queue = &processor->queue;
    struct surface current, none = {.width = input->shape.width, .height = input->shape.height};
    queue->span = &spans->upload;
    if (!next_surface(processor, &none, &current, error) ||
        !surface_upload(&current, queue, input->data, error))
        return false;
    queue->span = &spans->filter;
    if (!enqueue_filters(processor, built, &current, NULL, error))
        return false;
    queue->span = &spans->download;
    return surface_download(&current, queue, output->data, error);
}

static bool enqueue_in_place(struct processor *processor, const struct built_chain *built,
                             const struct frame *input, struct frame *output,
                             struct stage_spans *spans, struct error *error)
{
    struct queue *queue = &processor->queue;
    struct surface current = surface_over(input), last = surface_over(output);
    queue->span = &spans->upload;
    if (!pinned_lend(input, queue, error) || !pinned_lend(output, queue, error))
        return false;
    queue->span = &spans->filter;
    if (!enqueue_filters(processor, built, &current, &last, error))
        return false;
    queue->span = &spans->download;
    return pinned_reclaim(output, queue, error) && pinned_reclaim(input, queue, error);
}

struct frame *processor_run(struct processor *processor, const struct built_chain *built,
                            struct frame *input, struct stage_times *times, struct error *error)
{
    *times = (struct stage_times){0};
    if (built->chain.count == 0)
        return frame_retain(input);
    struct frame *output = pool_acquire(&processor->results, input->shape, error);
    if (!output)
        return NULL;
    output->sequence = input->sequence;
    output->captured = input->captured;
    output->decode_ms = input->decode_ms;

    struct stage_spans spans = {0};
    bool enqueued = processor->queue.compute->shares_frames
                        ? enqueue_in_place(processor, built, input, output, &spans, error)
                        : enqueue_with_transfers(processor, built, input, output, &spans, error);
    processor->queue.span = NULL;
    /* Also after a failure: commands already enqueued still use the frames. */
    if (!queue_finish(&processor->queue, error) || !enqueued)
        frame_release(&output);
    *times = (struct stage_times){span_take_ms(&spans.upload), span_take_ms(&spans.filter),
                                  span_take_ms(&spans.download)};
    return output;
}

void built_chain_free(struct built_chain **built)
{
    for (int i = 0; *built && i < (*built)->chain.count; i++)
        filter_close(&(*built)->filters[i]);
    free(*built);
    *built = NULL;
}
