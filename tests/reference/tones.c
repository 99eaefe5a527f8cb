/* Filters that change each pixel by itself. */
#include "reference/models.h"

#include "filter/kinds/lut.h"

#include <math.h>

double model_gray(const struct model *model, int x, int y, int channel)
{
    (void)channel;
    const uint8_t *pixel = picture_pixel(model->input, x, y);
    return round((298912 * pixel[2] + 586611 * pixel[1] + 114478 * pixel[0]) / 1e6);
}

double model_gamma(const struct model *model, int x, int y, int channel)
{
    return round(255 * pow(model_copy(model, x, y, channel) / 255, 1 / model->values[0].number));
}

double model_normalize(const struct model *model, int x, int y, int channel)
{
    double level = model_copy(model, x, y, channel), range = model->highest - model->lowest;
    return range > 0 ? round((level - model->lowest) * 255 / range) : level;
}

static double luma_of(const double levels[3])
{
    return 0.114 * levels[0] + 0.587 * levels[1] + 0.299 * levels[2];
}

double model_color(const struct model *model, int x, int y, int channel)
{
    double exposure = model->values[0].number, contrast = model->values[1].number;
    double saturation = model->values[2].number, temperature = model->values[3].number;
    double tint = model->values[4].number;
    double stops[3] = {tint / 4 - temperature, -tint / 4, tint / 4 + 0.6 * temperature};
    double white[3], levels[3];
    for (int i = 0; i < 3; i++) {
        double light = pow(model_copy(model, x, y, i), 2.2);
        white[i] = pow(exp2(stops[i]), 1 / 2.2);
        levels[i] = pow(light * exp2(exposure + stops[i]), 1 / 2.2);
    }
    for (int i = 0; i < 3; i++)
        levels[i] = 127.5 + contrast * (levels[i] / luma_of(white) - 127.5);
    return luma_of(levels) + saturation * (levels[channel] - luma_of(levels));
}

/* Walks from the cell's first corner to its last, along the axis of the largest distance first. */
static double interpolate(const struct cube_table *table, const double input[3], int channel)
{
    int strides[3] = {1, table->size, table->size * table->size}, entry = 0;
    double past[3];
    for (int axis = 0; axis < 3; axis++) {
        double place = cube_place(table, axis, input[axis]);
        int cell = (int)fmin(place, table->size - 2);
        past[axis] = place - cell;
        entry += cell * strides[axis];
    }
    double result = table->entries[entry][channel];
    for (int turn = 0; turn < 3; turn++) {
        int axis = past[0] >= fmax(past[1], past[2]) ? 0 : past[1] >= past[2] ? 1 : 2;
        double before = table->entries[entry][channel];
        entry += strides[axis];
        result += past[axis] * (table->entries[entry][channel] - before);
        past[axis] = -1;
    }
    return result;
}

double model_lut(const struct model *model, int x, int y, int channel)
{
    const struct cube *cube = &((const struct lut_file *)model->values[0].file)->cube;
    double rgb[3], level = model_copy(model, x, y, channel);
    for (int i = 0; i < 3; i++)
        rgb[i] = cube_curve(cube, i, model_copy(model, x, y, 2 - i) / 255);
    double graded =
        cube->lattice.size ? interpolate(&cube->lattice, rgb, 2 - channel) : rgb[2 - channel];
    return level + model->values[1].number * (255 * fmin(fmax(graded, 0), 1) - level);
}
