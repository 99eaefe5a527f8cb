#include "analysis/person_look.h"

#include "embedded.h"

const char *const person_kernel_names[] = {"network", "look", "map_people", "watch",
                                           "reduce",  "aim",  "verify",     "collect",
                                           "weigh",   "fit",  "draw",       NULL};

bool person_write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    struct tiling tiling = compute->lanes == LANES_VECTOR
                               ? (struct tiling){METHOD_ONLY, 1, 1, 1 << 16, 8, 1, 0}
                               : (struct tiling){METHOD_ONLY, 1, 1, 256, 1, 256, 0};
    filter_write(filter, tiling, source, embedded_lanes_float_cl, embedded_cells_cl);
    network_write_source(compute, source);
    fprintf(source,
            "#define PEOPLE_COLUMNS %d\n#define PEOPLE_ROWS %d\n#define REGION_ROWS %d\n"
            "#define GRID_PLANES %d\n",
            PEOPLE_COLUMNS, PEOPLE_ROWS, PEOPLE_ROWS / 2, GRID_PLANES);
    fprintf(source, "%s%s%s%s%s%s", embedded_person_look_cl, embedded_person_grid_cl,
            embedded_person_regions_cl, embedded_person_watch_cl, embedded_person_edges_cl,
            embedded_person_draw_cl);
    return true;
}

bool person_run(const struct filter *filter, const struct frame_context *frame,
                enum person_kernel kernel, struct dimensions size, struct launch launch,
                struct error *error)
{
    launch.kernel = filter->kernels[kernel];
    launch.groups[0] = divide_up(size.width, filter->tiling.block_width);
    launch.groups[1] = divide_up(size.height, filter->tiling.block_height);
    /* Each analysis begins and ends with one of these. */
    bool timed = kernel == WATCH || kernel == MAP_PEOPLE || kernel == REDUCE || kernel == DRAW;
    return (timed ? queue_launch : network_launch_untimed)(frame->queue, &launch, error);
}

bool person_keep_buffer(struct filter *filter, int index, struct queue *queue, size_t bytes,
                        struct error *error)
{
    return filter->buffers[index] ||
           (filter_make_buffer(filter, index, queue, bytes, NULL, error) &&
            opencl_check(clEnqueueFillBuffer(queue->handle, filter->buffers[index], &(cl_int){0},
                                             sizeof(cl_int), 0, bytes, 0, NULL, NULL),
                         "clear a filter's memory", error));
}

bool person_look(const struct filter *filter, const struct frame_context *frame,
                 const struct network *network, cl_mem window, cl_mem map, struct error *error)
{
    const struct surface *from = frame->from;
    int rows = network->height;
    return person_run(filter, frame, LOOK, (struct dimensions){1, rows},
                      (struct launch){.memory = {from->memory, network->tensors, window},
                                      VALUES(from->width, from->height, network->picture, rows)},
                      error) &&
           network_enqueue(network, error) &&
           person_run(filter, frame, MAP_PEOPLE, (struct dimensions){1, PEOPLE_ROWS},
                      (struct launch){.memory = {network->tensors, map, window},
                                      VALUES(network->result, rows)},
                      error);
}
