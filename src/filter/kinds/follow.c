#include "filter/kinds/follow_operator.h"
#include "filter/kinds/move.h"

#include <math.h>

enum { CLOSENESS, SPEED };

/* A view keeps this many of the source's pixels along its shorter side, within these factors. */
static const double least_pixels = 360, least_factor = 1.25, most_factor = 4;

struct following {
    struct pixel_map map;
    struct camera_operator camera;
    struct people_finder finder;
    float likelihoods[PEOPLE_CELLS];
    double time; /* of the last frame */
};

static struct operator_settings settings_of(const struct filter *filter,
                                            const struct frame_context *frame)
{
    struct frame_shape input = move_input(frame);
    double factor = fmin(input.width, input.height) / fmax(frame->enlargement, 1) / least_pixels;
    return (struct operator_settings){
        .closeness = filter->spec.values[CLOSENESS].number,
        .speed = filter->spec.values[SPEED].number,
        .aspect = input.width * frame_shape_pixel_aspect(input) / input.height,
        .least_size = 1 / fmin(fmax(factor, least_factor), most_factor),
    };
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    struct following *state = filter->state;
    if (!opencl_check(clEnqueueReadBuffer(frame->queue->handle, frame->analyses[ANALYSIS_PEOPLE],
                                          CL_TRUE, 0, sizeof state->likelihoods, state->likelihoods,
                                          0, NULL, queue_next_event(frame->queue)),
                      "read where people are", error))
        return false;
    double seconds = filter->age == 0 ? INFINITY : fmax(frame->time - state->time, 0);
    state->time = frame->time;
    struct people people = people_find(&state->finder, state->likelihoods, seconds);
    struct operator_settings settings = settings_of(filter, frame);

    /* Time stands still for a picture that is filtered again, so it could show no move. */
    if (filter->age == 0 || (filter->changed && seconds == 0)) {
        operator_cut(&state->camera, &settings, &people);
    } else {
        operator_watch(&state->camera, &settings, &people, seconds);
        if (filter->changed)
            operator_reframe(&state->camera, &settings, &people);
    }
    struct view view = operator_view(&state->camera);
    state->map = pixel_map_of_part(surface_size(frame->from), (struct point){view.left, view.top},
                                   view.size);
    return true;
}

const struct filter_type filter_follow = {
    .name = "follow",
    .title = "Follow",
    .help = "pans and zooms to keep people in frame; the size stays",
    .aliases = {"autoframe", "track", "centerstage"},
    .parameters =
        {
            [CLOSENESS] = {"closeness", "0 is a wide view, 1 head and shoulders", PARAMETER_NUMBER,
                           0, 1, 0.5, .step = STEP_LEADS, .stride = 0.1},
            [SPEED] = {"speed", "of its moves; at 1 they take about a second", PARAMETER_NUMBER,
                       0.1, 10, .default_value = 1},
        },
    .needs = {[ANALYSIS_PEOPLE] = true},
    .needs_person_model = true,
    .update = update,
    MOVE_TYPE(move_all_kernels, struct following),
};
