#include "embedded.h"
#include "filter/pixel_pass.h"

#include <math.h>

enum { EXPOSURE, CONTRAST, SATURATION, TEMPERATURE, TINT };

/* Light is a level to this power, so a factor on light is a factor on levels too. */
static const double display_gamma = 2.2;
static const double middle_level = 127.5;

/* For blue, green and red: their share of brightness, and the stops by which a temperature or a
 * tint of 1 changes them. */
static const struct {
    double luma, temperature, tint;
} channels[3] = {{0.114, -1, 0.25}, {0.587, 0, -0.25}, {0.299, 0.6, 0.25}};

static struct pixel_stage stage_of(const struct filter_spec *spec)
{
    (void)spec;
    return (struct pixel_stage){.name = "color",
                                .texts = {embedded_lanes_float_cl, embedded_color_cl}};
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (!filter->changed)
        return true;
    const struct value *values = filter->spec.values;
    double balance[3], gray = 0;
    for (int i = 0; i < 3; i++) {
        balance[i] = exp2((values[TEMPERATURE].number * channels[i].temperature +
                           values[TINT].number * channels[i].tint) /
                          display_gamma);
        gray += balance[i] * channels[i].luma;
    }

    /* White balance leaves the brightness of gray as it is. */
    double contrast = values[CONTRAST].number, saturation = values[SATURATION].number;
    double gain = contrast * exp2(values[EXPOSURE].number / display_gamma) / gray;
    struct {
        float own[3], shared[3], offset;
    } table = {.offset = (float)(middle_level * (1 - contrast))};
    for (int i = 0; i < 3; i++) {
        table.own[i] = (float)(gain * balance[i] * saturation);
        table.shared[i] = (float)(gain * balance[i] * (1 - saturation) * channels[i].luma);
    }
    return filter_make_buffer(filter, 0, frame->queue, sizeof table, &table, error);
}

const struct filter_type filter_color = {
    .name = "color",
    .title = "Color",
    .help = "exposure, contrast, saturation and white balance by hand",
    .aliases = {"brightness", "contrast", "saturation"},
    .parameters = {[EXPOSURE] = {"exposure", "in stops: 1 doubles the light", PARAMETER_NUMBER, -5,
                                 5, 0, .step = STEP_LEADS, .stride = 0.25},
                   [CONTRAST] = {"contrast", "1 changes nothing", PARAMETER_NUMBER, 0, 4, 1,
                                 .step = STEP_NONE},
                   [SATURATION] = {"saturation", "0 is gray, and 1 changes nothing",
                                   PARAMETER_NUMBER, 0, 4, 1, .step = STEP_NONE},
                   [TEMPERATURE] = {"temperature", "above 0 is warmer, and below 0 cooler",
                                    PARAMETER_NUMBER, -2, 2, 0, .step = STEP_NONE},
                   [TINT] = {"tint", "above 0 is more magenta, and below 0 greener",
                             PARAMETER_NUMBER, -2, 2, 0, .step = STEP_NONE}},
    .buffer_count = 1,
    .alpha = ALPHA_KEPT,
    .write_source = pixel_pass_write_source,
    .update = update,
    .enqueue = pixel_pass_enqueue,
    .pass = &pixel_pass,
    .pixel_stage = stage_of,
};
