#include "base/numbers.h"
#include "embedded.h"
#include "filter/kinds/backdrop/backdrop.h"

#include <math.h>
#include <stdlib.h>

enum { MODE, STRENGTH, MARGIN };
enum { SPREAD = BACKDROP_KERNELS };
enum { FIRST_MASK = BACKDROP_BUFFERS, SECOND_MASK, BUFFERS };

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return backdrop_write_source(filter, compute, source, "", embedded_background_cl);
}

/* Grows or shrinks the mask by an octagon that reaches `margin` pixels across and down. Diagonal
 * steps alone would leave holes, so at least one is straight. */
static bool apply_margin(struct filter *filter, const struct frame_context *frame, cl_mem *mask,
                         struct error *error)
{
    static const int directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    int margin = (int)filter->spec.values[MARGIN].number;
    int diagonal = (int)(0.3 * abs(margin)), straight = abs(margin) - 2 * diagonal;
    for (int i = 0; i < (diagonal ? 4 : straight ? 2 : 0); i++) {
        if (!backdrop_reserve_mask(filter, frame, FIRST_MASK + i % 2, error))
            return false;
        struct launch launch = filter_launch(filter, frame);
        launch.kernel = filter->kernels[SPREAD];
        launch.groups[0] =
            divide_up(launch.groups[0], 4); /* A cover takes a quarter of a pixel's bytes. */
        launch.memory[0] = *mask;
        launch.memory[1] = *mask = filter->buffers[FIRST_MASK + i % 2];
        launch_add(&launch, directions[i][0]);
        launch_add(&launch, directions[i][1]);
        launch_add(&launch, i < 2 ? straight : diagonal);
        launch_add(&launch, margin < 0 ? 255 : 0);
        if (!queue_launch(frame->queue, &launch, error))
            return false;
    }
    return true;
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    const struct value *values = filter->spec.values;
    cl_mem mask = frame->analyses[ANALYSIS_MASK];
    struct backdrop backdrop;
    if (!apply_margin(filter, frame, &mask, error) ||
        !backdrop_choose(filter, frame, values[MODE], &backdrop, error) ||
        (backdrop.blurred &&
         !backdrop_blur(filter, frame, mask, values[STRENGTH].number / 100, &backdrop, error)))
        return false;
    struct launch launch = backdrop_launch(filter, frame, mask, &backdrop);
    return backdrop_compose(frame, &launch, &backdrop, error);
}

static bool makes_transparent(const struct filter_spec *spec)
{
    return spec->values[MODE].number == BACKDROP_TRANSPARENT;
}

static bool hides_room(const struct filter_spec *spec)
{
    return spec->values[MARGIN].number <= 0;
}

const struct filter_type filter_background = {
    .name = "background",
    .title = "Background",
    .help = "keeps the people, and blurs or replaces the room",
    .aliases = {"backgroundkey", "bokeh", "portrait"},
    .parameters = {[MODE] = BACKDROP_PARAMETER("mode"),
                   [STRENGTH] = {"strength", "the blur, in percent of the picture's shorter side",
                                 PARAMETER_NUMBER, 1, 10, 3, .step = STEP_LEADS},
                   [MARGIN] = {"margin", "pixels to keep round people; below 0, to cut off them",
                               PARAMETER_WHOLE, -50, 50, 0, .stride = 1}},
    .kernel_names = KERNEL_NAMES(BACKDROP_KERNEL_NAMES, [SPREAD] = "spread"),
    .buffer_count = BUFFERS,
    .state_bytes = sizeof(struct backdrop_state),
    .needs = {[ANALYSIS_PEOPLE] = true, [ANALYSIS_MASK] = true},
    .needs_person_model = true,
    .alpha = ALPHA_KEPT,
    .sets_scene = true,
    .makes_transparent = makes_transparent,
    .hides_room = hides_room,
    .write_source = write_source,
    .enqueue = enqueue,
    .free_state = backdrop_free_state,
};
