#include "filter/kinds/backdrop/backdrop.h"

#include "base/numbers.h"
#include "compute/pinned.h"
#include "embedded.h"
#include "filter/kinds/backdrop/player.h"

#include <math.h>
#include <stdlib.h>

/* The limits of a blur, in cells. A cell has at least a quad of pixels a side. */
enum { MAX_COLUMNS = 512, MAX_RADIUS = 32, MOST_ON_SHORTER_SIDE = 150 };
enum { SMALLEST_SHIFT = 2, LARGEST_SHIFT = 8 };

/* The seconds for which a live run's first frame waits for a file, so as not to start blurred. */
static const double first_patience = 0.25;

static int gather_width(const struct compute *compute)
{
    return compute->lanes == LANES_VECTOR ? 2048 : 512;
}

bool backdrop_write_source(struct filter *filter, const struct compute *compute, FILE *source,
                           const char *first, const char *second)
{
    fprintf(source,
            "#define GATHER_WIDTH %d\n#define BLUR_ITEMS %d\n#define MAX_COLUMNS %d\n"
            "#define MAX_RADIUS %d\n",
            gather_width(compute), compute->lanes == LANES_VECTOR ? 1 : 128, MAX_COLUMNS,
            MAX_RADIUS);
    return filter_write(filter, tiling_for_copy(compute), source, embedded_lanes_float_cl,
                        embedded_backdrop_cl, first, second, embedded_backdrop_blur_cl);
}

void backdrop_free_state(void *state)
{
    player_close(&((struct backdrop_state *)state)->player);
}

static size_t count_padded_pixels(const struct frame_context *frame, int rows)
{
    return (size_t)mask_pitch(frame->from->width) * (size_t)rows;
}

static bool reserve(struct filter *filter, const struct frame_context *frame, int index,
                    size_t bytes, struct error *error)
{
    return filter->buffers[index] ||
           filter_make_buffer(filter, index, frame->queue, bytes, NULL, error);
}

bool backdrop_reserve_mask(struct filter *filter, const struct frame_context *frame, int index,
                           struct error *error)
{
    return reserve(filter, frame, index, count_padded_pixels(frame, frame->from->height), error);
}

static bool make_row(struct filter *filter, const struct frame_context *frame, uint32_t colour,
                     struct error *error)
{
    size_t count = count_padded_pixels(frame, 1);
    uint32_t *row = error_allocate(count * sizeof *row, error);
    for (size_t i = 0; row && i < count; i++)
        row[i] = colour;
    bool made = row && filter_make_buffer(filter, BACKDROP_OWN_ROWS, frame->queue,
                                          count * sizeof *row, row, error);
    free(row);
    return made;
}

static bool show_picture(struct filter *filter, const struct frame_context *frame,
                         struct frame *picture, struct backdrop *backdrop, struct error *error)
{
    struct backdrop_state *state = filter->state;
    *backdrop = (struct backdrop){.rows = picture->storage, .count = picture->shape.height};
    if (frame->queue->compute->shares_frames && picture->storage) {
        backdrop->pinned = picture;
        return true;
    }
    bool is_new = state->uploaded != picture->sequence;
    state->uploaded = picture->sequence;
    if (!reserve(filter, frame, BACKDROP_OWN_ROWS, frame_shape_bytes(picture->shape), error))
        return false;
    backdrop->rows = filter->buffers[BACKDROP_OWN_ROWS];
    return !is_new || pinned_upload(picture, frame->queue, backdrop->rows, error);
}

static bool play(struct filter *filter, const struct frame_context *frame, struct resource *file,
                 struct backdrop *backdrop, struct error *error)
{
    struct backdrop_state *state = filter->state;
    if (!state->player) {
        opencl_release_memory(&filter->buffers[BACKDROP_OWN_ROWS]);
        *state = (struct backdrop_state){.player = player_open(file, frame, error)};
    }
    struct frame *picture;
    if (state->player && player_advance(state->player, frame, filter->age == 0 ? first_patience : 0,
                                        &picture, error))
        return !picture || show_picture(filter, frame, picture, backdrop, error);
    if (!frame->live || !state->player)
        return false;
    if (!state->gave_up && frame->notices)
        notices_tell(frame->notices, LOG_ERROR, "%s; %s", error->text, file->kind->fallback);
    state->gave_up = true;
    return true;
}

bool backdrop_choose(struct filter *filter, const struct frame_context *frame, struct value value,
                     struct backdrop *backdrop, struct error *error)
{
    struct backdrop_state *state = filter->state;
    if (state->player && !player_suits(state->player, value.file, frame))
        player_close(&state->player);
    *backdrop = (struct backdrop){.blurred = value.number == BACKDROP_BLURRED};
    if (value.file)
        return value.file->failed || play(filter, frame, value.file, backdrop, error);
    if (value.number < 0)
        return true;
    if (filter->changed && !make_row(filter, frame, (uint32_t)value.number, error))
        return false;
    *backdrop = (struct backdrop){.rows = filter->buffers[BACKDROP_OWN_ROWS], .count = 1};
    return true;
}

static int smallest_shift(int width, int height)
{
    int shift = SMALLEST_SHIFT;
    while (width > MAX_COLUMNS << shift || min_int(width, height) > MOST_ON_SHORTER_SIDE << shift)
        shift++;
    return shift;
}

static bool reserve_blur(struct filter *filter, const struct frame_context *frame, int shift,
                         struct error *error)
{
    int count = divide_up(frame->from->height, 1 << shift);
    size_t cells = (size_t)count * (size_t)round_up(divide_up(frame->from->width, 1 << shift), 16);
    return reserve(filter, frame, BACKDROP_CELLS, cells * sizeof(float[4]), error) &&
           reserve(filter, frame, BACKDROP_BLUR_ROWS, 4 * count_padded_pixels(frame, count), error);
}

bool backdrop_blur(struct filter *filter, const struct frame_context *frame, cl_mem guide,
                   double share, struct backdrop *blur, struct error *error)
{
    int width = frame->from->width, height = frame->from->height;
    int shift = smallest_shift(width, height);
    if (!reserve_blur(filter, frame, shift, error))
        return false;
    /* Cells grow with the blur, which keeps its cost level. At two to a deviation, none shows. */
    double deviation = share * min_int(width, height);
    while (shift < LARGEST_SHIFT && deviation >= 4 << shift)
        shift++;
    /* Averaging a cell and interpolating between cells add a quarter to the variance. Below the
     * least variance, the cells would show. */
    double sigma = sqrt(fmax(pow(deviation / (1 << shift), 2) - 0.25, 0.55));
    int columns = divide_up(width, 1 << shift), count = divide_up(height, 1 << shift);
    *blur = (struct backdrop){
        .rows = filter->buffers[BACKDROP_BLUR_ROWS], .count = count, .shift = shift};

    struct launch gather = {
        .kernel = filter->kernels[BACKDROP_GATHER],
        .memory = {frame->from->memory, guide, filter->buffers[BACKDROP_CELLS]},
        .values = {width, height, shift, columns, frame->transparent},
        .value_count = 5,
        .groups = {divide_up(columns << shift, gather_width(frame->queue->compute)), count},
    };
    struct launch smooth = {
        .kernel = filter->kernels[BACKDROP_BLUR],
        .memory = {filter->buffers[BACKDROP_CELLS], blur->rows},
        .values = {width, shift, columns, count, (int)ceil(3 * sigma)},
        .value_count = 5,
        .groups = {count, 1},
    };
    launch_add_float(&smooth, sigma);
    return queue_launch(frame->queue, &gather, error) && queue_launch(frame->queue, &smooth, error);
}

struct launch backdrop_launch(const struct filter *filter, const struct frame_context *frame,
                              cl_mem mask, const struct backdrop *backdrop)
{
    struct launch launch = filter_launch(filter, frame);
    launch.memory[2] = mask;
    launch.memory[3] = backdrop->rows ? backdrop->rows : mask; /* Without rows, none is read. */
    launch_add(&launch, backdrop->blurred ? -1 : backdrop->count);
    launch_add(&launch, backdrop->shift);
    /* How far an edge looks for the colours beside it, in whole quads. */
    launch_add(&launch, 4 * divide_up(min_int(frame->from->width, frame->from->height), 720));
    launch_add(&launch, frame->transparent);
    return launch;
}

bool backdrop_compose(const struct frame_context *frame, const struct launch *launch,
                      const struct backdrop *backdrop, struct error *error)
{
    const struct frame *pinned = backdrop->pinned;
    return (!pinned || pinned_lend(pinned, frame->queue, error)) &&
           queue_launch(frame->queue, launch, error) &&
           (!pinned || pinned_reclaim(pinned, frame->queue, error));
}
