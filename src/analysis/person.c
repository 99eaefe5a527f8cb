/* The two person analyses, which share one program. The map of people is the network's look at the
 * whole frame. The mask takes a close look at those whom that has found, and refines its edges. */
#include "analysis/analysis.h"
#include "analysis/network.h"
#include "base/numbers.h"
#include "embedded.h"

#include <math.h>

enum { LOOK = NETWORK_KERNELS, MAP_PEOPLE, WATCH, REDUCE, AIM, VERIFY, COLLECT, WEIGH, FIT, DRAW };
static const char *const kernel_names[] = {NETWORK_KERNEL_NAMES,
                                           "look",
                                           "map_people",
                                           "watch",
                                           "reduce",
                                           "aim",
                                           "verify",
                                           "collect",
                                           "weigh",
                                           "fit",
                                           "draw",
                                           NULL};

enum { RESULT, TRACKING = NETWORK_BUFFERS, CLOSE_MAP, PLANES, MASK_BUFFERS };
enum { WATCHED = NETWORK_BUFFERS, PEOPLE_BUFFERS };
enum { MAP_BYTES = sizeof(float) * PEOPLE_COLUMNS * PEOPLE_ROWS, TRACKING_BYTES = 1024 };
enum { GRID_PLANES = 11, GRID_SLACK = 16 };

/* A frame without a past gets several close looks, which later frames would bring in time. */
enum { FIRST_LOOKS = 4 };
/* However little changes, the whole frame gets a look once in this many. */
enum { WATCH_FRAMES = 8 };

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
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

/* Runs a kernel on blocks that cover this many columns and rows. */
static bool run(const struct filter *filter, const struct frame_context *frame, int kernel,
                struct dimensions size, struct launch launch, struct error *error)
{
    launch.kernel = filter->kernels[kernel];
    launch.groups[0] = divide_up(size.width, filter->tiling.block_width);
    launch.groups[1] = divide_up(size.height, filter->tiling.block_height);
    bool is_first = kernel == WATCH || kernel == REDUCE; /* and the filter itself comes last */
    return (is_first ? queue_launch : network_launch_untimed)(frame->queue, &launch, error);
}

static const struct dimensions one_group = {1, 1};

#define VALUES(...) .values = {__VA_ARGS__}, .value_count = COUNT_OF(((int[]){__VA_ARGS__}))

static bool keep_zeros(struct filter *filter, int index, struct queue *queue, size_t bytes,
                       struct error *error)
{
    return filter->buffers[index] ||
           (filter_make_buffer(filter, index, queue, bytes, NULL, error) &&
            opencl_check(clEnqueueFillBuffer(queue->handle, filter->buffers[index], &(cl_int){0},
                                             sizeof(cl_int), 0, bytes, 0, NULL, NULL),
                         "clear a filter's memory", error));
}

/* Runs the network on the window in `tracking`, or without that on the whole frame. */
static bool look(const struct filter *filter, const struct frame_context *frame,
                 const struct network *network, cl_mem tracking, cl_mem map, struct error *error)
{
    const struct surface *from = frame->from;
    int rows = network->height, tracked = tracking != NULL;
    cl_mem window = tracked ? tracking : map;
    return run(filter, frame, LOOK, (struct dimensions){1, rows},
               (struct launch){.memory = {from->memory, network->tensors, window},
                               VALUES(from->width, from->height, network->picture, rows, tracked)},
               error) &&
           network_enqueue(network, error) &&
           run(filter, frame, MAP_PEOPLE, (struct dimensions){1, PEOPLE_ROWS},
               (struct launch){.memory = {network->tensors, map, window},
                               VALUES(network->result, rows, tracked)},
               error);
}

/* It waits for the device, which costs much less than a look that is not needed. */
static bool watch(struct filter *filter, const struct frame_context *frame, cl_int *due,
                  struct error *error)
{
    *due = filter->age % WATCH_FRAMES == 0;
    return keep_zeros(filter, RESULT, frame->queue, MAP_BYTES, error) &&
           keep_zeros(filter, WATCHED, frame->queue, MAP_BYTES, error) &&
           run(filter, frame, WATCH, one_group,
               (struct launch){.memory = {frame->from->memory, filter->buffers[RESULT],
                                          filter->buffers[WATCHED]},
                               VALUES(frame->from->width, frame->from->height, *due)},
               error) &&
           (*due || opencl_check(clEnqueueReadBuffer(frame->queue->handle, filter->buffers[WATCHED],
                                                     CL_TRUE, 0, sizeof *due, due, 0, NULL, NULL),
                                 "look for people", error));
}

static bool enqueue_people(struct filter *filter, const struct frame_context *frame,
                           struct error *error)
{
    /* A picture that is stretched upward makes the network take furniture for people. */
    int steps = NETWORK_WIDTH / NETWORK_HEIGHT_STEP * frame->from->height / frame->from->width;
    int rows = clamp_int(steps * NETWORK_HEIGHT_STEP, NETWORK_HEIGHT_STEP, NETWORK_MAX_HEIGHT);
    struct network network;
    cl_int due;
    return watch(filter, frame, &due, error) &&
           (!due || (network_open(&network, filter, frame->queue, rows, error) &&
                     look(filter, frame, &network, NULL, filter->buffers[RESULT], error)));
}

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

static bool keep_mask_buffers(struct filter *filter, const struct frame_context *frame,
                              struct grid grid, struct error *error)
{
    size_t cells = (size_t)(round_up(grid.size.width, 16) * grid.size.height);
    size_t bytes = (size_t)mask_pitch(frame->from->width) * (size_t)frame->from->height;
    return keep_zeros(filter, RESULT, frame->queue, bytes, error) &&
           keep_zeros(filter, TRACKING, frame->queue, TRACKING_BYTES, error) &&
           keep_zeros(filter, CLOSE_MAP, frame->queue, MAP_BYTES, error) &&
           keep_zeros(filter, PLANES, frame->queue,
                      (cells * GRID_PLANES + GRID_SLACK) * sizeof(float), error);
}

static bool enqueue_mask(struct filter *filter, const struct frame_context *frame,
                         struct error *error)
{
    struct grid grid = grid_for(frame->from);
    struct network network;
    if (!keep_mask_buffers(filter, frame, grid, error) ||
        !network_open(&network, filter, frame->queue, NETWORK_MAX_HEIGHT, error))
        return false;
    cl_mem picture = frame->from->memory, people = frame->analyses[ANALYSIS_PEOPLE],
           planes = filter->buffers[PLANES], tracking = filter->buffers[TRACKING],
           close = filter->buffers[CLOSE_MAP];
    int width = frame->from->width, height = frame->from->height, shift = grid.cell_shift;
    bool fresh = filter->age == 0;

    bool done =
        run(filter, frame, REDUCE, grid.size,
            (struct launch){.memory = {picture, planes}, VALUES(width, height, shift)}, error);
    for (int i = 0; done && i < (fresh ? FIRST_LOOKS : 1); i++)
        done = run(filter, frame, AIM, one_group,
                   (struct launch){.memory = {people, planes, tracking},
                                   VALUES(width, height, shift, i, fresh)},
                   error) &&
               look(filter, frame, &network, tracking, close, error) &&
               run(filter, frame, VERIFY, one_group,
                   (struct launch){.memory = {people, close, tracking}}, error) &&
               run(filter, frame, COLLECT, grid.size,
                   (struct launch){.memory = {network.tensors, planes, tracking},
                                   VALUES(width, height, shift, network.result, i)},
                   error);
    return done &&
           run(filter, frame, WEIGH, grid.size,
               (struct launch){.memory = {planes}, VALUES(width, height, shift, grid.spacing)},
               error) &&
           run(filter, frame, FIT, grid.size,
               (struct launch){.memory = {planes}, VALUES(width, height, shift)}, error) &&
           run(filter, frame, DRAW, (struct dimensions){width, grid.size.height + 1},
               (struct launch){.memory = {picture, planes, filter->buffers[RESULT]},
                               VALUES(width, height, shift, mask_pitch(width))},
               error);
}

const struct filter_type analysis_people = {
    .name = "people",
    .kernel_names = kernel_names,
    .buffer_count = PEOPLE_BUFFERS,
    .write_source = write_source,
    .enqueue = enqueue_people,
};

const struct filter_type analysis_mask = {
    .name = "mask",
    .kernel_names = kernel_names,
    .buffer_count = MASK_BUFFERS,
    .needs[ANALYSIS_PEOPLE] = true,
    .write_source = write_source,
    .enqueue = enqueue_mask,
};
