#include "base/numbers.h"
#include "embedded.h"
#include "filter/pixel_pass.h"

#include <math.h>
#include <stdlib.h>

enum { STRENGTH, LIGHT, COLOR, FLICKER };
enum { APPLY, MEASURE, COMPARE, FIND_BANDS, SURVEY_ROW, DECIDE, SPREAD };
enum { CURVES, MEMORY, BUFFERS };

/* Room for the kernels' `memory`, `enhance_header`, and three of `enhance_curve`. */
enum { MEMORY_BYTES = 560 << 10, HEADER_BYTES = 32, ROW_BYTES = 48 };

_Static_assert(PEOPLE_COLUMNS == 128 && PEOPLE_ROWS == 72, "kernels/enhance.cl has the same grid");

/* It stands in where a frame's time has not moved on. */
static const double usual_frame_seconds = 1.0 / 30;

static struct pixel_stage stage_of(const struct filter_spec *spec)
{
    (void)spec;
    return (struct pixel_stage){.name = "enhance",
                                .texts = {embedded_lanes_float_cl, embedded_enhance_cl}};
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return pixel_pass_write_source(filter, compute, source) &&
           fprintf(source, "#define MEMORY_BYTES %d\n%s%s%s%s%s%s%s%s", MEMORY_BYTES,
                   embedded_cells_cl, embedded_enhance_cells_cl, embedded_enhance_rows_cl,
                   embedded_enhance_waves_cl, embedded_enhance_flicker_cl,
                   embedded_enhance_survey_cl, embedded_enhance_judge_cl,
                   embedded_enhance_steer_cl) >= 0;
}

static bool start(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    size_t bytes = HEADER_BYTES + ROW_BYTES * (size_t)frame->from->height +
                   sizeof(float) * PEOPLE_ROWS * (size_t)round_up(frame->from->width, 16);
    void *zeros = error_allocate(MEMORY_BYTES, error);
    bool made = zeros &&
                filter_make_buffer(filter, MEMORY, frame->queue, MEMORY_BYTES, zeros, error) &&
                filter_make_buffer(filter, CURVES, frame->queue, bytes, NULL, error);
    free(zeros);
    return made;
}

static double strength_of(const struct filter *filter, int part)
{
    return filter->spec.values[STRENGTH].number * filter->spec.values[part].number;
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (filter->age == 0 && !start(filter, frame, error))
        return false;
    double *last_time = filter->state, seconds = frame->time - *last_time;
    seconds = filter->age > 0 && seconds > 0 ? fmax(seconds, 1e-3) : usual_frame_seconds;
    *last_time = frame->time;

    cl_mem memory = filter->buffers[MEMORY], curves = filter->buffers[CURVES];
    int width = frame->from->width, height = frame->from->height;
    struct launch launches[] = {
        [MEASURE] = {.memory = {frame->from->memory, memory, frame->analyses[ANALYSIS_PEOPLE]},
                     .values = {width, height, frame->transparent},
                     .value_count = 3,
                     .groups = {1, PEOPLE_ROWS}},
        [COMPARE] = {.memory = {memory}, .groups = {1, PEOPLE_ROWS}},
        [FIND_BANDS] = {.memory = {memory}, .groups = {1, 1}},
        [SURVEY_ROW] = {.memory = {memory}, .groups = {1, PEOPLE_ROWS}},
        [DECIDE] = {.memory = {memory, curves}, .groups = {1, 1}},
        [SPREAD] = {.memory = {memory, curves},
                    .values = {width, height},
                    .value_count = 2,
                    .groups = {1, PEOPLE_ROWS}},
    };
    launch_add_float(&launches[FIND_BANDS], seconds);
    launch_add_float(&launches[FIND_BANDS], (double)filter->age + 1);
    launch_add_float(&launches[DECIDE], seconds);
    launch_add_float(&launches[DECIDE], (double)filter->age + 1);
    launch_add_float(&launches[DECIDE], strength_of(filter, LIGHT));
    launch_add_float(&launches[DECIDE], strength_of(filter, COLOR));
    launch_add_float(&launches[SPREAD], strength_of(filter, FLICKER));
    for (int i = MEASURE; i < COUNT_OF(launches); i++) {
        launches[i].kernel = filter->kernels[i];
        if (!queue_launch(frame->queue, &launches[i], error))
            return false;
    }
    return true;
}

const struct filter_type filter_enhance = {
    .name = "enhance",
    .title = "Enhance",
    .help = "sets exposure and white balance for the people, and removes a lamp's flicker",
    .aliases = {"deflicker", "grayworld", "awb"},
    .parameters = {[STRENGTH] = {"strength", "how much of the correction is made", PARAMETER_NUMBER,
                                 0, 1, 1, .step = STEP_LEADS, .stride = 0.1},
                   [LIGHT] = {"light", "brightens a dim picture and backlit people",
                              PARAMETER_SWITCH, 0, 1, 1, .step = STEP_NONE},
                   [COLOR] = {"color", "takes out the colour of the light", PARAMETER_SWITCH, 0, 1,
                              1, .step = STEP_NONE},
                   [FLICKER] = {"flicker", "removes the flicker and bands of lamps on the mains",
                                PARAMETER_SWITCH, 0, 1, 1, .step = STEP_NONE}},
    .kernel_names = KERNEL_NAMES([APPLY] = "filter", [MEASURE] = "measure", [COMPARE] = "compare",
                                 [FIND_BANDS] = "find_bands", [SURVEY_ROW] = "survey_row",
                                 [DECIDE] = "decide", [SPREAD] = "spread"),
    .buffer_count = BUFFERS,
    .state_bytes = sizeof(double),
    .needs[ANALYSIS_PEOPLE] = true,
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .update = update,
    .enqueue = pixel_pass_enqueue,
    .pass = &pixel_pass,
    .pixel_stage = stage_of,
};
