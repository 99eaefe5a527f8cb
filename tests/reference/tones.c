/* Filters that change each pixel by itself. */
#include "reference/models.h"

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
