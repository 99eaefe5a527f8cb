/* The twin of kernels/denoise_frame.cl, and the order of the steps. */
#include "reference/denoise.h"

#include "reference/denoise_model.h"

#include <stdlib.h>

/* From blue, green and red to brightness and two colour differences. Each row is then scaled to a
 * length of 1. */
static const double axes[3][3] = {{1, 1, 1}, {1, 0, -1}, {1, -2, 1}};
static const double axis_squares[3] = {3, 2, 6};

struct plane denoise_plane(int width, int height)
{
    struct plane plane = {width, height, calloc((size_t)width * (size_t)height, sizeof(double))};
    if (!plane.values)
        abort();
    return plane;
}

double denoise_mean(struct plane plane, int left, int top, int side)
{
    double sum = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++)
            sum += *at(plane, x, y);
    return sum / (side * side);
}

/* Calls `visit` for each plane, with the size that it should have. */
static void visit_planes(struct denoise_model *model,
                         void (*visit)(struct plane *plane, int width, int height))
{
    int width = max_int(round_up(model->width + 2 * BORDER, 64), 128);
    int height = max_int(round_up(model->height + 2 * BORDER, 32), 96);
    struct plane *pictures[] = {model->now, model->past, model->change, model->clean};
    struct plane *cells[] = {&model->mean_now,    &model->mean_past, &model->doubt,
                             &model->moved_doubt, &model->noise_now, &model->noise_left};
    for (int channel = 0; channel < 3; channel++)
        for (int i = 0; i < COUNT_OF(pictures); i++)
            visit(&pictures[i][channel], width >> (channel > 0), height >> (channel > 0));
    for (int i = 0; i < 2; i++) {
        visit(&model->colours[i], width, height);
        visit(&model->finest[i], width, height);
    }
    for (int i = 0; i < COUNT_OF(cells); i++)
        visit(cells[i], width / 4, height / 4);
    visit(&model->gains, 1, height);
}

static void open_plane(struct plane *plane, int width, int height)
{
    *plane = denoise_plane(width, height);
}

static void close_plane(struct plane *plane, int width, int height)
{
    (void)width;
    (void)height;
    free(plane->values);
}

struct denoise_model *denoise_model_open(int width, int height, double strength)
{
    struct denoise_model *model = malloc(sizeof *model);
    if (!model)
        abort();
    *model = (struct denoise_model){.width = width, .height = height, .strength = strength};
    visit_planes(model, open_plane);
    return model;
}

void denoise_model_close(struct denoise_model *model)
{
    visit_planes(model, close_plane);
    free(model);
}

static int mirrored(int place, int length)
{
    int back = place < 0 ? -1 - place : place >= length ? 2 * length - 1 - place : place;
    return clamp_int(back, 0, length - 1);
}

static void reduce(struct plane fine, struct plane coarse)
{
    int side = fine.width / coarse.width;
    for (int y = 0; y < coarse.height; y++)
        for (int x = 0; x < coarse.width; x++)
            *at(coarse, x, y) = denoise_mean(fine, side * x, side * y, side);
}

static void split(struct denoise_model *model, struct picture input)
{
    for (int i = 0; i < 3; i++) {
        struct plane plane = i ? model->colours[i - 1] : model->now[0];
        for (int y = 0; y < plane.height; y++) {
            for (int x = 0; x < plane.width; x++) {
                const uint8_t *pixel = picture_pixel(input, mirrored(x - BORDER, input.width),
                                                     mirrored(y - BORDER, input.height));
                *at(plane, x, y) =
                    (axes[i][0] * pixel[0] + axes[i][1] * pixel[1] + axes[i][2] * pixel[2]) /
                    sqrt(axis_squares[i]);
            }
        }
        reduce(plane, i ? model->now[i] : model->mean_now);
    }
    reduce(model->past[0], model->mean_past);
}

/* One of the eight values of both colours in 2x2 pixels. */
static double *in_square(const struct plane planes[2], int x, int y, int i)
{
    return at(planes[i / 4], 2 * x + i % 2, 2 * y + i / 2 % 2);
}

/* Gives the share of the noise that is left in the details. */
static double average_details(struct denoise_model *model, int x, int y, double variance,
                              double details[8])
{
    double energy = 0;
    for (int i = 0; i < 8; i++)
        energy += square(details[i] - *in_square(model->finest, x, y, i)) / 24;
    double kept = 1 - *at(model->doubt, x / 2, y / 2);
    kept /= 1 + kept * fmax(energy / variance - 3, 0) / 2;
    for (int i = 0; i < 8; i++) {
        double *past = in_square(model->finest, x, y, i);
        details[i] = *past = details[i] - kept * (details[i] - *past);
    }
    return (1 - kept) / (1 + kept);
}

static void enlarge_colour(struct denoise_model *model, int x, int y)
{
    double details[8], slopes[8], energy = 1e-9;
    for (int i = 0; i < 8; i++)
        details[i] = *in_square(model->colours, x, y, i) - *at(model->now[1 + i / 4], x, y);
    double ratio = model->by_band[COLOUR + FINE];
    double variance = ratio * *at(model->noise_now, x / 2, y / 2);
    if (model->cut || (model->deviation > 1 && ratio > 0.3 * model->by_band[COLOUR + COARSE]))
        variance *= average_details(model, x, y, variance, details);
    for (int i = 0; i < 8; i++) {
        struct plane clean = model->clean[1 + i / 4];
        int across = i % 2 ? 1 : -1, down = i / 2 % 2 ? 1 : -1;
        slopes[i] = 0.11 * (*at(clean, x + across, y) - *at(clean, x - across, y) +
                            *at(clean, x, y + down) - *at(clean, x, y - down));
        energy += square(details[i] - slopes[i]) / 24;
    }
    double share = fmax(1 - 4 * variance / energy, 0);
    for (int i = 0; i < 8; i++)
        *in_square(model->colours, x, y, i) =
            *at(model->clean[1 + i / 4], x, y) + slopes[i] + share * (details[i] - slopes[i]);
}

void denoise_model_filter(struct denoise_model *model, struct picture input)
{
    split(model, input);
    if (model->age > 0) {
        denoise_find_gains(model);
        denoise_follow_motion(model);
    }
    denoise_measure_noise(model);
    denoise_blend(model);
    for (int channel = 0; channel < 3; channel++)
        denoise_shrink(model, channel);
    for (int y = 0; y < model->now[1].height; y++)
        for (int x = 0; x < model->now[1].width; x++)
            enlarge_colour(model, x, y);
    model->age++;
}

double denoise_model_sample(const struct denoise_model *model, int x, int y, int channel)
{
    double level = 0;
    for (int i = 0; i < 3; i++)
        level += *at(i ? model->colours[i - 1] : model->clean[0], x + BORDER, y + BORDER) *
                 axes[i][channel] / sqrt(axis_squares[i]);
    return limited(level, 0, 255);
}

double denoise_model_deviation(const struct denoise_model *model)
{
    return model->deviation;
}
