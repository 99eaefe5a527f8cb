/* The person analyses of a build without the model. They find nobody. */
#include "embedded.h"
#include "filter/filter.h"

#include <stdlib.h>

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return filter_write(filter, tiling_for_copy(compute), source, embedded_copy_cl);
}

static bool make_zeros(struct filter *filter, const struct queue *queue, size_t bytes,
                       struct error *error)
{
    if (filter->buffers[0])
        return true;
    void *zeros = error_allocate(bytes, error);
    bool made = zeros && filter_make_buffer(filter, 0, queue, bytes, zeros, error);
    free(zeros);
    return made;
}

static bool enqueue_people(struct filter *filter, const struct frame_context *frame,
                           struct error *error)
{
    return make_zeros(filter, frame->queue, sizeof(float) * PEOPLE_COLUMNS * PEOPLE_ROWS, error);
}

static bool enqueue_mask(struct filter *filter, const struct frame_context *frame,
                         struct error *error)
{
    size_t bytes = (size_t)mask_pitch(frame->from->width) * (size_t)frame->from->height;
    return make_zeros(filter, frame->queue, bytes, error);
}

const struct filter_type analysis_people = {
    .name = "people", .buffer_count = 1, .write_source = write_source, .enqueue = enqueue_people};
const struct filter_type analysis_mask = {
    .name = "mask", .buffer_count = 1, .write_source = write_source, .enqueue = enqueue_mask};
