#include "base/numbers.h"
#include "embedded.h"
#include "filter/filter.h"

enum { STRENGTH };
enum { FILTER, REDUCE, COMPARE, ESTIMATE_NOISE };
enum { PYRAMID, NOISE, BUFFERS };

/* As the kernels lay out their memory. */
enum { LEVELS = 4, PLANES = 20, NOISE_WORDS = 16 * (1 + 96) + 2 };

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    fprintf(source, "#define LEVELS %d\n", LEVELS);
    return filter_write(filter, tiling_for_denoise(compute), source, embedded_lanes_float_cl,
                        embedded_denoise_pyramid_cl, embedded_denoise_noise_cl,
                        embedded_denoise_cl);
}

static struct dimensions cells_of(const struct queue *queue, const struct surface *frame, int level)
{
    int padded = round_up(frame->width, compute_chunk_pixels(queue->compute) << LEVELS);
    return (struct dimensions){padded >> (level + 1), divide_up(frame->height, 2 << level)};
}

static bool allocate(struct filter *filter, const struct queue *queue, const struct surface *frame,
                     struct error *error)
{
    size_t floats = 0;
    for (int level = 0; level < LEVELS; level++) {
        struct dimensions cells = cells_of(queue, frame, level);
        floats += (size_t)(cells.width + 2 * compute_chunk_pixels(queue->compute)) *
                  (size_t)cells.height * PLANES;
    }
    float noise[NOISE_WORDS] = {0};
    for (int i = 0; i < 16; i++)
        noise[i] = 1; /* any estimate that can be divided by */
    return filter_make_buffer(filter, PYRAMID, queue, floats * sizeof(float), NULL, error) &&
           filter_make_buffer(filter, NOISE, queue, sizeof noise, noise, error);
}

/* Past the first frames, the age only varies which patches report their noise. */
static int age_of(const struct filter *filter)
{
    return (int)(filter->age < 2 ? filter->age : 2 + filter->age % 10000);
}

static bool run_level(const struct filter *filter, struct queue *queue, int kernel, int level,
                      const struct surface *from, const struct surface *to, struct error *error)
{
    struct dimensions cells = cells_of(queue, from, level);
    struct launch launch = {
        .kernel = filter->kernels[kernel],
        .memory = {from->memory, filter->buffers[PYRAMID]},
        .values = {from->width, from->height, level, age_of(filter)},
        .value_count = kernel == REDUCE ? 3 : 4,
        .groups = {divide_up(cells.width, filter->tiling.block_width),
                   divide_up(cells.height, filter->tiling.block_height)},
    };
    if (kernel == FILTER) {
        launch.memory[1] = to->memory;
        launch.memory[2] = filter->buffers[PYRAMID];
        launch.memory[3] = filter->buffers[NOISE];
    }
    return queue_launch(queue, &launch, error);
}

static bool estimate_noise(const struct filter *filter, struct queue *queue, bool measured,
                           struct error *error)
{
    struct launch launch = {.kernel = filter->kernels[ESTIMATE_NOISE],
                            .memory = {filter->buffers[NOISE]},
                            .groups = {1, 1}};
    launch_add(&launch, age_of(filter));
    launch_add(&launch, measured);
    launch_add_float(&launch, filter->spec.values[STRENGTH].number);
    return queue_launch(queue, &launch, error);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    bool done = filter->buffers[NOISE] || allocate(filter, frame->queue, frame->from, error);
    /* A new strength counts for this frame already. */
    if (filter->changed && filter->age > 0 && filter->spec.values[STRENGTH].number > 0)
        done = done && estimate_noise(filter, frame->queue, false, error);
    for (int level = 0; done && level < LEVELS; level++)
        done = run_level(filter, frame->queue, REDUCE, level, frame->from, frame->to, error) &&
               run_level(filter, frame->queue, COMPARE, level, frame->from, frame->to, error);
    /* Filtering is what measures the noise, so a first frame goes through twice. */
    for (int pass = filter->age > 0; pass < 2; pass++) {
        for (int level = LEVELS - 1; done && level >= 0; level--)
            done = run_level(filter, frame->queue, FILTER, level, frame->from, frame->to, error);
        done = done && estimate_noise(filter, frame->queue, true, error);
    }
    return done;
}

const struct filter_type filter_denoise = {
    .name = "denoise",
    .title = "Denoise",
    .help = "removes noise in space and time, and keeps edges",
    .aliases = {"hqdn3d", "nlmeans", "atadenoise"},
    .parameters = {[STRENGTH] = {"strength", "the noise to remove, as its deviation in levels",
                                 PARAMETER_NUMBER, 0.5, 100, PARAMETER_AUTOMATIC, STEP_LEADS,
                                 .words = {"auto"}}},
    .kernel_names = KERNEL_NAMES([FILTER] = "filter", [REDUCE] = "reduce", [COMPARE] = "compare",
                                 [ESTIMATE_NOISE] = "estimate_noise"),
    .buffer_count = BUFFERS,
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .enqueue = enqueue,
};
