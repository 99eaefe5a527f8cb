/* ANALYSIS_MASK. It takes a close look at the people whom the search has found, and refines their
 * outline by the picture's own colours. */
#include "analysis/analysis.h"
#include "analysis/person_look.h"

#include <math.h>

enum { RESULT, TRACKING = NETWORK_BUFFERS, CLOSE_MAP, PLANES, BUFFERS };
enum { TRACKING_BYTES = 1024, GRID_SLACK = 16 };

/* A frame without a past has nothing to be averaged with, so it gets several different looks. */
enum { FIRST_LOOKS = 4 };

struct grid {
    int cell_shift; /* a cell's side is 2 to this power */
    struct dimensions size;
    int spacing; /* of the cells whose colours are compared, which follows the network's blur */
};

/* Whatever the frame's size, the grid has about as many cells as the network has pixels. */
static struct grid grid_for(const struct surface *frame)
{
    double scale = sqrt((double)frame->width * frame->height) / NETWORK_WIDTH;
    int shift = clamp_int((int)floor(log2(scale) + 0.4), 0, 4);
    return (struct grid){
        shift,
        {divide_up(frame->width, 1 << shift), divide_up(frame->height, 1 << shift)},
        max_int((int)lround(2 * scale / (1 << shift)), 1)};
}

static bool keep_buffers(struct filter *filter, const struct frame_context *frame, struct grid grid,
                         struct error *error)
{
    size_t cells = (size_t)round_up(grid.size.width, 16) * (size_t)grid.size.height;
    size_t bytes = (size_t)mask_pitch(frame->from->width) * (size_t)frame->from->height;
    return person_keep_buffer(filter, RESULT, frame->queue, bytes, error) &&
           person_keep_buffer(filter, TRACKING, frame->queue, TRACKING_BYTES, error) &&
           person_keep_buffer(filter, CLOSE_MAP, frame->queue, PEOPLE_BYTES, error) &&
           person_keep_buffer(filter, PLANES, frame->queue,
                              (cells * GRID_PLANES + GRID_SLACK) * sizeof(float), error);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct grid grid = grid_for(frame->from);
    struct network network;
    if (!keep_buffers(filter, frame, grid, error) ||
        !network_open(&network, filter, frame->queue, NETWORK_MAX_HEIGHT, error))
        return false;
    cl_mem picture = frame->from->memory, people = frame->analyses[ANALYSIS_PEOPLE],
           planes = filter->buffers[PLANES], tracking = filter->buffers[TRACKING],
           close = filter->buffers[CLOSE_MAP];
    int width = frame->from->width, height = frame->from->height, shift = grid.cell_shift;
    bool fresh = filter->age == 0;

    bool done = person_run(
        filter, frame, REDUCE, grid.size,
        (struct launch){.memory = {picture, planes}, VALUES(width, height, shift)}, error);
    for (int i = 0; done && i < (fresh ? FIRST_LOOKS : 1); i++)
        done = person_run(filter, frame, AIM, one_group,
                          (struct launch){.memory = {people, planes, tracking},
                                          VALUES(width, height, shift, i, fresh)},
                          error) &&
               person_look(filter, frame, &network, tracking, close, error) &&
               person_run(filter, frame, VERIFY, one_group,
                          (struct launch){.memory = {people, close, tracking}}, error) &&
               person_run(filter, frame, COLLECT, grid.size,
                          (struct launch){.memory = {network.tensors, planes, tracking},
                                          VALUES(width, height, shift, network.result, i)},
                          error);
    return done &&
           person_run(
               filter, frame, WEIGH, grid.size,
               (struct launch){.memory = {planes}, VALUES(width, height, shift, grid.spacing)},
               error) &&
           person_run(filter, frame, FIT, grid.size,
                      (struct launch){.memory = {planes}, VALUES(width, height, shift)}, error) &&
           person_run(filter, frame, DRAW, (struct dimensions){width, grid.size.height + 1},
                      (struct launch){.memory = {picture, planes, filter->buffers[RESULT]},
                                      VALUES(width, height, shift, mask_pitch(width))},
                      error);
}

const struct filter_type analysis_mask = {
    .name = "mask",
    .kernel_names = person_kernel_names,
    .buffer_count = BUFFERS,
    .needs[ANALYSIS_PEOPLE] = true,
    .write_source = person_write_source,
    .enqueue = enqueue,
};
