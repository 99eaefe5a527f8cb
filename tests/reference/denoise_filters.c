/* The twin of kernels/denoise_time.cl and denoise_space.cl. */
#include "reference/denoise_model.h"

#include <string.h>

static double noise_at(const struct denoise_model *model, double brightness)
{
    double shade = limited(shade_of(brightness) - 0.5, 0, SHADES - 1);
    int below = min_int((int)shade, SHADES - 2);
    return model->by_shade[below] +
           (shade - below) * (model->by_shade[below + 1] - model->by_shade[below]);
}

/* The variance that the means of squares of this side show, in the 3x3 cells round one. */
static double change_round(const struct denoise_model *model, int channel, int x, int y, int side)
{
    int cell = channel ? 2 : 4, count = cell / side * (cell / side);
    double sum = 0;
    for (int i = 0; i < 9 * count; i++) {
        int column = x - 1 + i % 3, row = clamp_int(y - 1 + i / 3 % 3, 0, model->doubt.height - 1);
        if (column >= 0 && column < model->doubt.width)
            sum +=
                square(side * denoise_mean(model->change[channel], cell * column + i / 9 % 2 * side,
                                           cell * row + i / 18 * side, side));
    }
    return sum / (9 * count);
}

static double grown_doubt(const struct denoise_model *model, int x, int y, double variance)
{
    double doubt = *at(model->moved_doubt, x, y), unit = variance * model->tolerance;
    double pairs = change_round(model, 0, x, y, 2) / unit - 1.4 * (1 + doubt);
    double cell =
        change_round(model, 0, x, y, 4) / unit / model->by_band[COARSE] - 1.8 * (1 + doubt);
    double colour = (change_round(model, 1, x, y, 2) + change_round(model, 2, x, y, 2)) / 2 / unit /
                        model->by_band[COLOUR + COARSE] -
                    4 * (1 + doubt);
    return doubt + 0.003 + 0.45 * fmax(fmax(pairs, colour), 0) + 0.225 * fmax(cell, 0);
}

void denoise_blend(struct denoise_model *model)
{
    for (int y = 0; y < model->doubt.height; y++) {
        for (int x = 0; x < model->doubt.width; x++) {
            double variance = noise_at(model, *at(model->mean_now, x, y));
            double kept = model->cut ? 0 : 1 / (1 + grown_doubt(model, x, y, variance));
            *at(model->doubt, x, y) = 1 - kept;
            *at(model->noise_now, x, y) = variance;
            *at(model->noise_left, x, y) = variance * (1 - kept) / (1 + kept);
        }
    }
    for (int i = 0; i < 3; i++) {
        int cell = i ? 2 : 4;
        for (int y = 0; y < model->past[i].height; y++)
            for (int x = 0; x < model->past[i].width; x++)
                *at(model->past[i], x, y) =
                    *at(model->now[i], x, y) -
                    (1 - *at(model->doubt, x / cell, y / cell)) * *at(model->change[i], x, y);
    }
}

struct patch {
    double values[8][8];
};

/* Transforms the rows and makes them columns, so two calls do both directions. */
static struct patch transformed(const struct patch *patch, const struct patch *basis, bool back)
{
    struct patch result = {0};
    for (int row = 0; row < 8; row++)
        for (int to = 0; to < 8; to++)
            for (int from = 0; from < 8; from++)
                result.values[to][row] +=
                    patch->values[row][from] *
                    (back ? basis->values[from][to] : basis->values[to][from]);
    return result;
}

static double energy_at(const struct patch *patch, int u, int v)
{
    u = clamp_int(u, 0, 7);
    v = clamp_int(v, 0, 7);
    return u + v ? square(patch->values[v][u]) : 0;
}

static struct patch shrunk(const struct patch *patch, double threshold, const double ratios[3])
{
    struct patch result = *patch;
    for (int i = 1; i < 64; i++) {
        int u = i % 8, v = i / 8,
            band = max_int(u, v) > 3   ? FINE
                   : max_int(u, v) > 1 ? MIDDLE
                                       : COARSE;
        double energy = energy_at(patch, u, v) +
                        0.3 * (energy_at(patch, u - 1, v) + energy_at(patch, u + 1, v) +
                               energy_at(patch, u, v - 1) + energy_at(patch, u, v + 1));
        double limit = square(threshold * ratios[COARSE]) *
                       sqrt(fmin(ratios[band] / ratios[COARSE], 1)) *
                       (0.72 + 0.0155 * (u * u + v * v));
        result.values[v][u] *= square(energy) / (square(energy) + limit);
    }
    return result;
}

static void add_patch(struct denoise_model *model, int channel, int x, int y,
                      const struct patch *basis)
{
    static const double window[] = {0.1893, 0.4102, 0.5898, 0.8107, 0.8107, 0.5898, 0.4102, 0.1893};
    struct patch patch;
    for (int i = 0; i < 64; i++)
        patch.values[i / 8][i % 8] =
            *at(model->past[channel], 4 * x - 2 + i % 8, 4 * y - 2 + i / 8);
    for (int turn = 0; turn < 2; turn++)
        patch = transformed(&patch, basis, false);
    patch = channel ? shrunk(&patch, 13 * denoise_mean(model->noise_left, 2 * x, 2 * y, 2),
                             model->by_band + COLOUR)
                    : shrunk(&patch, 10 * *at(model->noise_left, x, y), model->by_band);
    for (int turn = 0; turn < 2; turn++)
        patch = transformed(&patch, basis, true);
    for (int i = 0; i < 64; i++)
        *at(model->clean[channel], 4 * x - 2 + i % 8, 4 * y - 2 + i / 8) +=
            window[i / 8] * window[i % 8] * patch.values[i / 8][i % 8];
}

void denoise_shrink(struct denoise_model *model, int channel)
{
    struct patch basis;
    for (int k = 0; k < 8; k++)
        for (int i = 0; i < 8; i++)
            basis.values[k][i] = cos((i + 0.5) * k * M_PI / 8) / (k ? 2 : sqrt(8));
    struct plane clean = model->clean[channel];
    memset(clean.values, 0, (size_t)clean.width * (size_t)clean.height * sizeof *clean.values);
    for (int y = 1; y < clean.height / 4; y++)
        for (int x = 1; x < clean.width / 4; x++)
            add_patch(model, channel, x, y, &basis);
}
