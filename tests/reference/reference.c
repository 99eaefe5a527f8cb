#include "reference/reference.h"

#include "base/numbers.h"
#include "base/random.h"
#include "filter/chain.h"
#include "filter/kinds/resampling.h"
#include "reference/interpolation.h"
#include "reference/models.h"

#include <math.h>

/* A slack of 0.5 is rounding alone. */
static const struct row {
    const struct filter_type *type;
    model_sample *sample;
    double slack;
    int opencv_tolerance;
    bool keeps_alpha;
} rows[] = {
    {&filter_gaussian, model_gaussian, 0, 0, false},
    {&filter_median, model_median, 0, 0, false},
    {&filter_bilateral, model_bilateral, 1.46, 1, true},
    {&filter_sharpen, model_sharpen, 0.501, 1, true},
    {&filter_gray, model_gray, 0, 1, true},
    {&filter_gamma, model_gamma, 0, 0, true},
    {&filter_normalize, model_normalize, 0, 1, true},
    {&filter_color, model_color, 0.6, 1, true},
    {&filter_lut, model_lut, 0.71, 1, true},
    {&filter_resize, model_resize, 0.75, 1, false},
    {&filter_crop, model_crop, 0, 0, false},
    {&filter_flip, model_flip, 0, 0, false},
    /* warpAffine() rounds places to 32nds of a pixel. */
    {&filter_zoom, model_zoom, INTERPOLATION_SLACK, 16, false},
    {&filter_rotate, model_rotate, INTERPOLATION_SLACK, 16, false},
    {&filter_copy, model_copy, 0, 0, false},
};

size_t picture_bytes(struct picture picture)
{
    return (size_t)picture.width * (size_t)picture.height * 4;
}

uint8_t *picture_pixel(struct picture picture, int x, int y)
{
    x = clamp_int(x, 0, picture.width - 1);
    y = clamp_int(y, 0, picture.height - 1);
    return picture.pixels + (size_t)(y * picture.width + x) * 4;
}

static const struct row *row_of(const struct filter_spec *spec)
{
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->type == spec->type)
            return row;
    return NULL;
}

bool reference_covers(const struct filter_spec *spec)
{
    return row_of(spec) != NULL;
}

struct picture reference_result(const struct filter_spec *spec, struct picture input,
                                uint8_t *pixels)
{
    struct frame_shape shape = {.width = input.width, .height = input.height};
    struct error error;
    filter_reshape(spec, &shape, &error);
    return (struct picture){pixels, shape.width, shape.height};
}

int reference_opencv_tolerance(const struct filter_spec *spec)
{
    bool picks = spec->type == &filter_resize && spec->values[1].number == RESAMPLE_NEAREST;
    return picks || !row_of(spec) ? 0 : row_of(spec)->opencv_tolerance;
}

static struct model model_of(const struct filter_spec *spec, struct picture input, uint8_t *result)
{
    struct model model = {.values = spec->values,
                          .input = input,
                          .output = reference_result(spec, input, result),
                          .size = 1,
                          .lowest = 255};
    if (spec->type->parameters[0].name && spec->type->parameters[0].kind == PARAMETER_WINDOW)
        model.size = (int)spec->values[0].number;
    if (spec->type == &filter_sharpen)
        model.size = (int)nearbyint(6 * spec->values[1].number + 1) | 1;
    if (spec->type == &filter_gaussian || spec->type == &filter_sharpen)
        reference_gaussian_weights(model.size, spec->values[1].number, model.weights);
    for (size_t i = 0; spec->type == &filter_normalize && i < picture_bytes(input); i++) {
        model.lowest = min_int(model.lowest, i % 4 < 3 ? input.pixels[i] : 255);
        model.highest = max_int(model.highest, i % 4 < 3 ? input.pixels[i] : 0);
    }
    return model;
}

static bool check_pixel(const struct filter_spec *spec, const struct row *row,
                        const struct model *model, int x, int y, struct error *error)
{
    for (int channel = 0; channel < 4; channel++) {
        model_sample *sample = channel == 3 && row->keeps_alpha ? model_copy : row->sample;
        double expected = fmin(fmax(sample(model, x, y, channel), 0), 255);
        int got = picture_pixel(model->output, x, y)[channel];
        if (fabs(got - expected) > row->slack)
            return error_fail(error, "%.200s on %dx%d gives %d for %g at x %d, y %d, channel %d",
                              chain_format(&(struct chain){{*spec}, 1}).text, model->input.width,
                              model->input.height, got, expected, x, y, channel);
    }
    return true;
}

bool reference_check(const struct filter_spec *spec, struct picture picture, uint8_t *result,
                     double effort, struct error *error)
{
    const struct row *row = row_of(spec);
    if (!row)
        return error_fail(error, "%s has no reference", spec->type->name);
    struct model model = model_of(spec, picture, result);
    int width = model.output.width, pixels = width * model.output.height;
    int affordable = (int)fmin(effort / (4.0 * (model.size * model.size + 64)), pixels);
    const int corners[] = {0, width - 1, pixels - width, pixels - 1};
    uint64_t random = (uint64_t)pixels;
    for (int i = 0; i < affordable; i++) {
        int at = affordable == pixels ? i : i < 4 ? corners[i] : random_below(&random, pixels);
        if (!check_pixel(spec, row, &model, at % width, at / width, error))
            return false;
    }
    return true;
}
