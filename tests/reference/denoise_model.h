/* What the parts of denoise's plain twin share. Samples are in levels. */
#pragma once

#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>

enum { BORDER = 16, SHADES = 8 };
enum band { FINE, MIDDLE, COARSE, COLOUR, BANDS = 2 * COLOUR };

/* The brightness of white, which is its length as a vector of blue, green and red. */
#define WHITE (255 * sqrt(3))

struct plane {
    int width, height;
    double *values;
};

struct denoise_model {
    int width, height, age;
    double strength;

    /* Brightness, and the two colours at half the size. */
    struct plane now[3], past[3], change[3], clean[3];
    /* Both colours for each pixel: the frame's and then the result's, and the running mean of their
     * finest detail. */
    struct plane colours[2], finest[2];
    /* For each cell of 4x4 pixels. */
    struct plane mean_now, mean_past, doubt, moved_doubt, noise_now, noise_left;
    struct plane gains; /* one for each row */

    double by_shade[SHADES], by_band[BANDS], tolerance, deviation;
    int calm, silent;
    bool cut;
};

/* Zeros, which the caller frees. */
struct plane denoise_plane(int width, int height);

/* Places outside give the nearest one. */
static inline double *at(struct plane plane, int x, int y)
{
    return &plane.values[clamp_int(y, 0, plane.height - 1) * plane.width +
                         clamp_int(x, 0, plane.width - 1)];
}

static inline double square(double value)
{
    return value * value;
}

static inline double limited(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/* The mean of a square of samples. */
double denoise_mean(struct plane plane, int left, int top, int side);

/* From 0 to SHADES. */
static inline double shade_of(double brightness)
{
    return limited(brightness / sqrt(3) * SHADES / 256, 0, SHADES - 0.01);
}

static inline double coarse_noise(const struct denoise_model *model, double brightness)
{
    return model->by_shade[(int)shade_of(brightness)] * model->by_band[COARSE];
}

/* The steps, in their order. */
void denoise_find_gains(struct denoise_model *model);
void denoise_follow_motion(struct denoise_model *model);
void denoise_measure_noise(struct denoise_model *model);
void denoise_blend(struct denoise_model *model);
void denoise_shrink(struct denoise_model *model, int channel);
