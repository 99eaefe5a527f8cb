#include "base/frame.h"
#include "embedded.h"
#include "filter/filter.h"
#include "filter/kinds/resampling.h"
#include "filter/size_value.h"

#include <stdlib.h>

enum { SIZE, METHOD };
enum { RESAMPLE, SHRINK };
enum { MAX_FACTOR = 4 };

/* The size asked for is the size seen, so the pixels become square. */
static bool reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error)
{
    (void)error;
    struct dimensions size = size_value_resolve(spec->values[SIZE], *shape);
    shape->width = size.width;
    shape->height = size.height;
    shape->pixel_aspect = 0;
    return true;
}

static double enlargement(const struct filter_spec *spec, struct frame_shape input)
{
    return (double)size_value_resolve(spec->values[SIZE], input).height / input.height;
}

static enum resampling_method method_of(const struct filter *filter)
{
    return (enum resampling_method)filter->spec.values[METHOD].number;
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    fprintf(source, "#define TAPS %d\n#define MAX_FACTOR %d\n", resampling_taps(method_of(filter)),
            MAX_FACTOR);
    return filter_write(filter, tiling_for_resize(compute, resampling_taps(method_of(filter))),
                        source, embedded_lanes_float_cl, embedded_resize_cl, embedded_shrink_cl);
}

/* Adds one axis's table to the launch, with its number of taps. */
static bool add_axis(struct filter *filter, const struct queue *queue, int axis, int from, int to,
                     bool enlarging, struct launch *launch, struct error *error)
{
    enum resampling_method method = method_of(filter);
    struct resampling resampling = {0};
    bool ready =
        !filter->changed ||
        (resampling_make(&resampling, method, from, to, enlarging, error) &&
         filter_make_buffer(filter, axis, queue, resampling.bytes, resampling.words, error));
    free(resampling.words);
    launch->memory[2 + axis] = filter->buffers[axis];
    launch_add(launch, resampling_count_taps(method, from, to, enlarging));
    return ready;
}

/* At exactly half the size, linear interpolation is a box too. */
static bool is_box(const struct filter *filter, const struct surface *from,
                   const struct surface *to)
{
    int across = from->width / to->width, down = from->height / to->height;
    if (from->width % to->width != 0 || from->height % to->height != 0 || across < 2)
        return false;
    return method_of(filter) == RESAMPLE_AREA
               ? across <= MAX_FACTOR && down <= MAX_FACTOR
               : method_of(filter) == RESAMPLE_LINEAR && across == 2 && down == 2;
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    bool enlarging =
        frame->to->width > frame->from->width || frame->to->height > frame->from->height;
    struct launch launch = filter_launch(filter, frame);
    if (is_box(filter, frame->from, frame->to)) {
        launch.kernel = filter->kernels[SHRINK];
        launch_add(&launch, frame->from->width / frame->to->width);
        launch_add(&launch, frame->from->height / frame->to->height);
        return queue_launch(frame->queue, &launch, error);
    }
    launch_add(&launch, frame->from->width);
    launch_add(&launch, frame->from->height);
    if (!add_axis(filter, frame->queue, 0, frame->from->width, frame->to->width, enlarging, &launch,
                  error) ||
        !add_axis(filter, frame->queue, 1, frame->from->height, frame->to->height, enlarging,
                  &launch, error))
        return false;
    return queue_launch(frame->queue, &launch, error);
}

const struct filter_type filter_resize = {
    .name = "resize",
    .title = "Resize",
    .help = "scales to a size; within 1 level of cv::resize",
    .aliases = {"scale", "zscale"},
    .parameters =
        {
            [SIZE] = {"size", "of the result", PARAMETER_SIZE, .minimum = 1,
                      .maximum = FRAME_MAX_SIDE, .step = STEP_LEADS, .takes_free_side = true},
            [METHOD] = {"method", "area averages all pixels when shrinking", PARAMETER_CHOICE,
                        .default_value = RESAMPLE_CUBIC,
                        .words = {[RESAMPLE_NEAREST] = "nearest",
                                  [RESAMPLE_LINEAR] = "linear",
                                  [RESAMPLE_CUBIC] = "cubic",
                                  [RESAMPLE_AREA] = "area"}},
        },
    .kernel_names = KERNEL_NAMES([RESAMPLE] = "filter", [SHRINK] = "shrink"),
    .buffer_count = 2,
    .reshape = reshape,
    .enlargement = enlargement,
    .sets_scene = true,
    .moves_pixels = true,
    .write_source = write_source,
    .enqueue = enqueue,
};
