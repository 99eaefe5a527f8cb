/* Filters that move pixels. */
#include "reference/models.h"

#include "filter/kinds/resampling.h"

#include <math.h>

double model_copy(const struct model *model, int x, int y, int channel)
{
    return picture_pixel(model->input, x, y)[channel];
}

double model_flip(const struct model *model, int x, int y, int channel)
{
    bool across = model->values[0].number != 1, down = model->values[0].number != 0;
    return model_copy(model, across ? model->input.width - 1 - x : x,
                      down ? model->input.height - 1 - y : y, channel);
}

double model_crop(const struct model *model, int x, int y, int channel)
{
    int left = (int)model->values[1].number, top = (int)model->values[2].number;
    return model_copy(model, x + (left < 0 ? (model->input.width - model->output.width) / 2 : left),
                      y + (top < 0 ? (model->input.height - model->output.height) / 2 : top),
                      channel);
}

/* The share of source pixel `from` in target pixel `to`, along an axis that grows by `growth`. */
static double share(enum resampling_method method, bool enlarging, double growth, int from, int to)
{
    double scale = 1 / growth, away = fabs((to + 0.5) * scale - 0.5 - from);
    if (method == RESAMPLE_NEAREST)
        return from == floor(to * scale);
    if (method == RESAMPLE_LINEAR)
        return fmax(1 - away, 0);
    if (method == RESAMPLE_CUBIC)
        return model_cubic(away);
    if (!enlarging)
        return fmax(fmin(from + 1, (to + 1) * scale) - fmax(from, to * scale), 0) / scale;
    double first = floor(to * scale);
    double beyond = fmod(fmax((float)((to + 1) - (first + 1) * growth), 0), 1);
    return from == first ? 1 - beyond : from == first + 1 ? beyond : 0;
}

double model_resize(const struct model *model, int x, int y, int channel)
{
    enum resampling_method method = (enum resampling_method)model->values[1].number;
    double across = (double)model->output.width / model->input.width;
    double down = (double)model->output.height / model->input.height, sum = 0;
    bool enlarging = across > 1 || down > 1;
    for (int j = (int)(y / down) - 3; j < (y + 1) / down + 3; j++) {
        double row = share(method, enlarging, down, j, y);
        for (int i = (int)(x / across) - 3; row != 0 && i < (x + 1) / across + 3; i++)
            sum += row * share(method, enlarging, across, i, x) * model_copy(model, i, j, channel);
    }
    return sum;
}
