/* Filters over a window of neighbours. */
#include "reference/models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void reference_gaussian_weights(int size, double sigma, int *weights)
{
    static const int fixed[4][9] = {{64, 128, 64},
                                    {16, 64, 96, 64, 16},
                                    {8, 28, 56, 72, 56, 28, 8},
                                    {4, 13, 30, 51, 60, 51, 30, 13, 4}};
    int radius = size / 2;
    if (sigma == 0 && size <= 9) {
        memcpy(weights, fixed[radius - 1], sizeof fixed[0]);
        return;
    }
    if (sigma == 0)
        sigma = 0.15 * size + 0.35;
    double sum = 0, rounding = 0;
    for (int i = -radius; i <= radius; i++)
        sum += exp(-pow(i / sigma, 2) / 2);
    weights[radius] = 256;
    for (int i = 0; i < radius; i++) {
        double exact = 256 * exp(-pow((i - radius) / sigma, 2) / 2) / sum + rounding;
        weights[i] = weights[size - 1 - i] = (int)nearbyint(exact);
        rounding = exact - weights[i];
        weights[radius] -= 2 * weights[i];
    }
}

double model_gaussian(const struct model *model, int x, int y, int channel)
{
    int sum = 0, radius = model->size / 2;
    for (int j = 0; j < model->size; j++)
        for (int i = 0; i < model->size; i++)
            sum += model->weights[j] * model->weights[i] *
                   picture_pixel(model->input, x + i - radius, y + j - radius)[channel];
    return (sum + 32768) >> 16;
}

double model_median(const struct model *model, int x, int y, int channel)
{
    int counts[256] = {0}, radius = model->size / 2;
    for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++)
            counts[picture_pixel(model->input, x + i, y + j)[channel]]++;
    int level = 0;
    for (int seen = counts[0]; seen <= model->size * model->size / 2; seen += counts[level])
        level++;
    return level;
}

double model_bilateral(const struct model *model, int x, int y, int channel)
{
    const uint8_t *centre = picture_pixel(model->input, x, y);
    double sum = 0, total = 0, colour = model->values[1].number, space = model->values[2].number;
    int radius = model->size / 2;
    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            if (i * i + j * j > radius * radius)
                continue;
            const uint8_t *other = picture_pixel(model->input, x + i, y + j);
            int distance =
                abs(other[0] - centre[0]) + abs(other[1] - centre[1]) + abs(other[2] - centre[2]);
            double weight =
                exp(-(pow(distance / colour, 2) + (i * i + j * j) / (space * space)) / 2);
            sum += weight * other[channel];
            total += weight;
        }
    }
    return sum / total;
}

double model_sharpen(const struct model *model, int x, int y, int channel)
{
    double level = model_copy(model, x, y, channel);
    return level + model->values[0].number * (level - model_gaussian(model, x, y, channel));
}
