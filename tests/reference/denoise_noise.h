/* The plain twin of kernels/denoise_noise.cl, which explains the method. */
#pragma once

enum { DENOISE_LEVELS = 4, NOISE_SHADES = 8, NOISE_BANDS = 2 * DENOISE_LEVELS, NOISE_BINS = 96 };

struct noise_model {
    double by_shade[NOISE_SHADES]; /* the variance in the finest band of brightness */
    double by_band[NOISE_BANDS];   /* as multiples of that; brightness and colour by turns */
    int counts[NOISE_SHADES + NOISE_BANDS][NOISE_BINS];
};

struct noise_model noise_model_start(void);

double noise_model_finest(const struct noise_model *noise, double brightness);

/* Counts the variance that one patch has in one band. */
void noise_model_report(struct noise_model *noise, int band, double brightness, double variance);

/* Turns the reports into the next estimate. `given` is a deviation, or negative. */
void noise_model_settle(struct noise_model *noise, int age, double given);
