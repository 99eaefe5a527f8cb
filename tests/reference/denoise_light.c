/* The twin of kernels/denoise_light.cl. */
#include "reference/denoise_model.h"

#include <stdlib.h>

enum { CHANGE, WEIGHT, SMOOTH, FIT };

static void fit_row(const struct denoise_model *model, int y, double fit[FIT])
{
    double variance = coarse_noise(model, WHITE / 4) / 16;
    double change = 0, sharpness = 0, squares = 0, weights = 0;
    for (int turn = 0; turn < 4; turn++) {
        double products = 0;
        squares = 3e-4;
        weights = 0;
        for (int x = 0; x < model->mean_now.width; x++) {
            double past = *at(model->mean_past, x, y), step = *at(model->mean_now, x, y) - past;
            double weight = 1 / square(1 + sharpness * square(step - change * past));
            products += weight * past * step;
            squares += weight * past * past;
            weights += weight;
        }
        change = products / squares;
        sharpness = pow(4, turn) / (128 * variance + 8);
    }
    fit[CHANGE] = change * limited(8 * (weights / model->mean_now.width - 0.25), 0, 1);
    fit[WEIGHT] = squares / variance;
}

/* Gives the smoothed change's square, in units of what noise would make it. */
static double smooth_row(struct plane fits, int y, double reach)
{
    double sum = 0, weights = 0, variance = 0;
    for (int i = 0; i < fits.height; i++) {
        double share = fmax(1 - square((i - y) / reach), 0), weight = *at(fits, WEIGHT, i);
        sum += share * weight * *at(fits, CHANGE, i);
        weights += share * weight;
        variance += share * share * weight;
    }
    *at(fits, SMOOTH, y) = sum / weights;
    return sum * sum / variance;
}

void denoise_find_gains(struct denoise_model *model)
{
    struct plane fits = denoise_plane(FIT, model->mean_now.height);
    double evidence = 1;
    for (int y = 0; y < fits.height; y++)
        fit_row(model, y, at(fits, 0, y));
    for (int y = 0; y < fits.height; y++)
        evidence += fmin(smooth_row(fits, y, 1 + 0.003 * model->height), 40);
    double belief = fmax(1 - square(2 * fits.height / evidence), 0);
    for (int y = 0; y < model->gains.height; y++) {
        double place = (y - 1.5) / 4, beyond = place - floor(place);
        int above = (int)floor(place);
        *at(model->gains, 0, y) = 1 + belief * ((1 - beyond) * *at(fits, SMOOTH, above) +
                                                beyond * *at(fits, SMOOTH, above + 1));
    }
    free(fits.values);
}
