/* docs/denoise.md has the method, and kernels/denoise_planes.cl the layout of the memory. */
#include "base/frame.h"
#include "base/numbers.h"
#include "embedded.h"
#include "filter/filter.h"

enum { STRENGTH };
enum { SPLIT, FIT_ROWS, SETTLE_GAINS, SEARCH, FOLLOW, SETTLE_NOISE, AVERAGE, SHRINK, MERGE };
enum { SAMPLES, NUMBERS, NOISE, BUFFERS };

enum { BORDER = 16, SLACK = 96, PICTURES = 4, NUMBER_PLANES = 11 };
enum { GPU_SEARCHERS = 16 };
enum { REPORTS = 1280, NOISE_WORDS = 19 + 8 * REPORTS };

static bool is_cpu(const struct compute *compute)
{
    return compute->lanes == LANES_VECTOR;
}

/* The rows of patches that a work-group of `shrink` finishes. It has to transform one more. */
static int band_patches(const struct compute *compute)
{
    return is_cpu(compute) ? 16 : 12;
}

static struct tiling tiling_for(const struct compute *compute)
{
    if (is_cpu(compute))
        return (struct tiling){METHOD_ONLY, 1, 1, FRAME_MAX_SIDE, 4, 1, 0};
    return (struct tiling){METHOD_ONLY, 1, 1, 512, 1, 128, 0};
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    fprintf(source,
            "#define BORDER %d\n#define SLACK %d\n#define REPORTS %d\n"
            "#define BAND_PATCHES %d\n#define SEARCHERS %d\n",
            BORDER, SLACK, REPORTS, band_patches(compute), is_cpu(compute) ? 1 : GPU_SEARCHERS);
    return filter_write(
        filter, tiling_for(compute), source, embedded_lanes_float_cl, embedded_lanes_halves_cl,
        embedded_cells_cl, embedded_denoise_planes_cl, embedded_denoise_frame_cl,
        embedded_denoise_light_cl, embedded_denoise_motion_cl, embedded_denoise_noise_cl,
        embedded_denoise_change_cl, embedded_denoise_time_cl, embedded_denoise_space_cl);
}

/* Whole vectors of cells across, whole searches down, and room for one search. */
static struct dimensions padded_size(const struct surface *frame)
{
    return (struct dimensions){max_int(round_up(frame->width + 2 * BORDER, 64), 128),
                               max_int(round_up(frame->height + 2 * BORDER, 32), 96)};
}

static bool allocate(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    static const float no_estimate[NOISE_WORDS];
    struct dimensions padded = padded_size(frame->from);
    size_t samples = (size_t)(padded.width + 2 * SLACK) * (size_t)padded.height;
    return filter_make_buffer(filter, SAMPLES, frame->queue,
                              PICTURES * samples / 2 * 3 * sizeof(cl_short), NULL, error) &&
           filter_make_buffer(filter, NUMBERS, frame->queue,
                              NUMBER_PLANES * samples / 16 * sizeof(float), NULL, error) &&
           filter_make_buffer(filter, NOISE, frame->queue, sizeof no_estimate, no_estimate, error);
}

/* A kernel with the arguments that all have. On a CPU, one work-group goes along a whole row. */
static struct launch launch_of(const struct filter *filter, const struct frame_context *frame,
                               int kernel, int columns, int rows)
{
    struct dimensions padded = padded_size(frame->from);
    struct launch launch = {
        .kernel = filter->kernels[kernel],
        .values = {frame->from->width, frame->from->height, padded.width, padded.height,
                   (int)(filter->age % 2)},
        .value_count = 5,
        .groups = {is_cpu(frame->queue->compute) ? 1 : columns, rows},
    };
    cl_mem *next = launch.memory;
    if (kernel == SPLIT || kernel == MERGE)
        *next++ = frame->from->memory;
    if (kernel == MERGE)
        *next++ = frame->to->memory;
    if (kernel == AVERAGE) /* A kernel's argument cannot be left out. */
        *next++ = frame->last_shown ? frame->last_shown : filter->buffers[NOISE];
    for (int i = 0; i < BUFFERS; i++)
        *next++ = filter->buffers[i];
    return launch;
}

static bool run_groups(const struct filter *filter, const struct frame_context *frame, int kernel,
                       int columns, int rows, struct error *error)
{
    struct launch launch = launch_of(filter, frame, kernel, columns, rows);
    if (kernel == AVERAGE)
        launch_add(&launch, frame->last_shown != NULL);
    return queue_launch(frame->queue, &launch, error);
}

/* For a kernel with a work-item for each of these places. */
static bool run_items(const struct filter *filter, const struct frame_context *frame, int kernel,
                      int columns, int rows, struct error *error)
{
    return run_groups(filter, frame, kernel, divide_up(columns, filter->tiling.group_items),
                      divide_up(rows, filter->tiling.block_height), error);
}

static bool guess_light_and_motion(const struct filter *filter, const struct frame_context *frame,
                                   struct error *error)
{
    struct dimensions size = padded_size(frame->from);
    return run_groups(filter, frame, FIT_ROWS, 1, size.height / 4, error) &&
           run_groups(filter, frame, SETTLE_GAINS, 1, 1, error) &&
           run_groups(filter, frame, SEARCH,
                      divide_up(size.width / 32 * GPU_SEARCHERS, filter->tiling.group_items),
                      size.height / 32, error);
}

static bool find_change_and_noise(const struct filter *filter, const struct frame_context *frame,
                                  struct error *error)
{
    /* Past the first frames, the age only varies which blocks report their noise. */
    int age = (int)(filter->age < 2 ? filter->age : 2 + filter->age % 10000);
    int blocks = (frame->from->width / 16) * (frame->from->height / 16);
    /* It is odd, so that the reports do not line up, and leaves fewer than REPORTS. */
    int spacing = blocks / (REPORTS / 2) | 1, reports = blocks / spacing;
    struct dimensions size = padded_size(frame->from);
    int span = is_cpu(frame->queue->compute) ? size.width : 4 * filter->tiling.group_items;

    struct launch follow =
        launch_of(filter, frame, FOLLOW, divide_up(size.width, span), size.height / 16);
    launch_add(&follow, span);
    launch_add(&follow, age);
    launch_add(&follow, reports);
    launch_add(&follow, spacing);
    struct launch settle = launch_of(filter, frame, SETTLE_NOISE, 1, 1);
    launch_add(&settle, age);
    launch_add(&settle, reports);
    launch_add_float(&settle, filter->spec.values[STRENGTH].number);
    return queue_launch(frame->queue, &follow, error) && queue_launch(frame->queue, &settle, error);
}

static bool shrink(const struct filter *filter, const struct frame_context *frame,
                   struct error *error)
{
    int patches = band_patches(frame->queue->compute);
    int gray_bands = divide_up(divide_up(frame->from->height, 4) + 1, patches);
    int colour_bands = divide_up(divide_up(frame->from->height, 8) + 1, patches);
    int strips = 2 * divide_up(divide_up(frame->from->width, 8) + 1,
                               max_int(filter->tiling.group_items - 1, 1));
    struct launch launch = launch_of(filter, frame, SHRINK, strips, gray_bands + colour_bands);
    launch_add(&launch, gray_bands);
    return queue_launch(frame->queue, &launch, error);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct dimensions size = padded_size(frame->from);
    return (filter->buffers[NOISE] || allocate(filter, frame, error)) &&
           run_items(filter, frame, SPLIT, size.width / 8, size.height / 4, error) &&
           (filter->age == 0 || guess_light_and_motion(filter, frame, error)) &&
           find_change_and_noise(filter, frame, error) &&
           run_items(filter, frame, AVERAGE, size.width / 4, size.height / 4, error) &&
           shrink(filter, frame, error) &&
           run_items(filter, frame, MERGE, divide_up(frame->from->width, 8),
                     divide_up(frame->from->height, 2), error) &&
           (filter->spec.values[STRENGTH].number > 0 ||
            filter_report(filter, frame, filter->buffers[NOISE], 0, error));
}

const struct filter_type filter_denoise = {
    .name = "denoise",
    .title = "Denoise",
    .help = "removes noise in space and time, and keeps edges",
    .aliases = {"hqdn3d", "nlmeans", "atadenoise"},
    .parameters = {[STRENGTH] = {"strength", "the noise to remove, as its deviation in levels",
                                 PARAMETER_NUMBER, 0.5, 100, PARAMETER_AUTOMATIC, STEP_LEADS,
                                 .words = {"auto"}}},
    .kernel_names =
        KERNEL_NAMES([SPLIT] = "split", [FIT_ROWS] = "fit_rows", [SETTLE_GAINS] = "settle_gains",
                     [SEARCH] = "search", [FOLLOW] = "follow", [SETTLE_NOISE] = "settle_noise",
                     [AVERAGE] = "average", [SHRINK] = "shrink", [MERGE] = "merge"),
    .buffer_count = BUFFERS,
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = enqueue,
};
