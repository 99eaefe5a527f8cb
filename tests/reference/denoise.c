#include "reference/denoise.h"

#include "base/numbers.h"
#include "reference/denoise_noise.h"

#include <math.h>
#include <stdlib.h>

/* From blue, green and red to brightness and two colour differences. Each row is then scaled to a
 * length of 1. */
static const double axes[3][3] = {{1, 1, 1}, {1, 0, -1}, {1, -2, 1}};
static const double axis_squares[3] = {3, 2, 6};

static const double no_past = 1e4, sure_stir = 10;

/* Three values at each place. Places outside give the nearest one. */
struct plane {
    int width, height;
    double (*values)[3];
};

/* Mean products of a band's past and its change, over a patch. */
struct energy {
    double past, both, change;
};

enum { DOUBT, STIR };

struct level {
    struct plane past, change; /* of the band, for each of the 2x2 samples of each cell */
    struct plane cells;        /* DOUBT and STIR */
};

struct denoise_model {
    int width, height, chunk, frames;
    double strength;
    /* The frame and the means of each level's cells, as they came and denoised. */
    struct plane noisy[DENOISE_LEVELS + 1], clean[DENOISE_LEVELS + 1];
    struct level levels[DENOISE_LEVELS];
    struct noise_model noise;
    int stirred, stirred_before;
};

static struct plane plane_of(int width, int height)
{
    struct plane plane = {width, height, calloc((size_t)width * (size_t)height, sizeof(double[3]))};
    if (!plane.values)
        abort();
    return plane;
}

static double *at(struct plane plane, int x, int y)
{
    return plane
        .values[clamp_int(y, 0, plane.height - 1) * plane.width + clamp_int(x, 0, plane.width - 1)];
}

struct denoise_model *denoise_model_open(int width, int height, double strength, int chunk)
{
    struct denoise_model *model = malloc(sizeof *model);
    if (!model)
        abort();
    *model = (struct denoise_model){.width = width,
                                    .height = height,
                                    .chunk = chunk,
                                    .strength = strength,
                                    .noise = noise_model_start()};
    width = round_up(width, chunk << DENOISE_LEVELS);
    for (int i = 0; i <= DENOISE_LEVELS; i++) {
        model->noisy[i] = plane_of(width, height);
        model->clean[i] = plane_of(width, height);
        width /= 2;
        height = divide_up(height, 2);
        if (i < DENOISE_LEVELS)
            model->levels[i] =
                (struct level){plane_of(2 * width, 2 * height), plane_of(2 * width, 2 * height),
                               plane_of(width, height)};
    }
    return model;
}

void denoise_model_close(struct denoise_model *model)
{
    for (int i = 0; i <= DENOISE_LEVELS; i++) {
        free(model->noisy[i].values);
        free(model->clean[i].values);
    }
    for (int i = 0; i < DENOISE_LEVELS; i++) {
        free(model->levels[i].past.values);
        free(model->levels[i].change.values);
        free(model->levels[i].cells.values);
    }
    free(model);
}

/* Linear interpolation at a place of the plane that is twice as large. */
static double enlarged(struct plane plane, int x, int y, int channel)
{
    int own_x = x / 2, own_y = y / 2;
    int other_x = own_x + (x % 2 ? 1 : -1), other_y = own_y + (y % 2 ? 1 : -1);
    return (9 * at(plane, own_x, own_y)[channel] + 3 * at(plane, other_x, own_y)[channel] +
            3 * at(plane, own_x, other_y)[channel] + at(plane, other_x, other_y)[channel]) /
           16;
}

static void take_picture(struct plane plane, struct picture input)
{
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            for (int i = 0; i < 3; i++) {
                const uint8_t *pixel = picture_pixel(input, x, y);
                at(plane, x, y)[i] =
                    (axes[i][0] * pixel[0] + axes[i][1] * pixel[1] + axes[i][2] * pixel[2]) /
                    sqrt(axis_squares[i]);
            }
}

static void reduce(struct plane fine, struct plane coarse)
{
    for (int y = 0; y < coarse.height; y++)
        for (int x = 0; x < coarse.width; x++)
            for (int i = 0; i < 3; i++)
                at(coarse, x, y)[i] =
                    (at(fine, 2 * x, 2 * y)[i] + at(fine, 2 * x + 1, 2 * y)[i] +
                     at(fine, 2 * x, 2 * y + 1)[i] + at(fine, 2 * x + 1, 2 * y + 1)[i]) /
                    4;
}

static void find_change(struct denoise_model *model, int index, int age)
{
    const struct level *level = &model->levels[index];
    for (int y = 0; y < level->past.height; y++)
        for (int x = 0; x < level->past.width; x++)
            for (int i = 0; i < 3; i++) {
                double band =
                    at(model->noisy[index], x, y)[i] - enlarged(model->noisy[index + 1], x, y, i);
                if (age == 0)
                    at(level->past, x, y)[i] = 0;
                at(level->change, x, y)[i] = band - at(level->past, x, y)[i];
            }
}

/* Over the 36 samples of the 3x3 cells round this one, in brightness or else in both colours. */
static struct energy patch_energy(const struct level *level, int x, int y, bool colour)
{
    struct energy mean = {0};
    double weight = colour ? 1.0 / 72 : 1.0 / 36;
    for (int i = 0; i < 36; i++) {
        int across = 2 * clamp_int(x - 1 + i % 6 / 2, 0, level->cells.width - 1) + i % 2;
        int down = 2 * clamp_int(y - 1 + i / 12, 0, level->cells.height - 1) + i / 6 % 2;
        const double *past = at(level->past, across, down),
                     *change = at(level->change, across, down);
        for (int channel = colour; channel < (colour ? 3 : 1); channel++) {
            mean.past += weight * past[channel] * past[channel];
            mean.both += weight * past[channel] * change[channel];
            mean.change += weight * change[channel] * change[channel];
        }
    }
    return mean;
}

static bool reports(const struct denoise_model *model, int index, int x, int y, int age)
{
    int side = 2 << index, chunks = (model->width / side) * (model->height / side) / model->chunk;
    int spacing = chunks / (4096 / model->chunk) | 1;
    return x * side < model->width && (x / model->chunk + 37 * y + age) % spacing == 0;
}

/* Reports the patch's noise, and gives its energy in units of the noise that the band has. */
static struct energy measure(struct denoise_model *model, int index, int x, int y, bool colour,
                             int age, double doubt)
{
    struct energy energy = patch_energy(&model->levels[index], x, y, colour);
    double brightness = at(model->noisy[index + 1], x, y)[0];
    double content = energy.past + 2 * energy.both + energy.change;
    int band = 2 * index + colour;
    if (reports(model, index, x, y, age))
        noise_model_report(&model->noise, band, brightness,
                           age == 0 ? content : fmin(content, energy.change / (1 + doubt)));
    double unit = noise_model_finest(&model->noise, brightness) * model->noise.by_band[band] /
                  (1 + 0.35 * index);
    return (struct energy){energy.past / unit, energy.both / unit, energy.change / unit};
}

static double inherited_stir(const struct denoise_model *model, int index, int x, int y)
{
    if (index == DENOISE_LEVELS - 1)
        return 0;
    int side = 1 << DENOISE_LEVELS;
    bool cut = 2 * (model->stirred - model->stirred_before) >
               divide_up(model->width, side) * divide_up(model->height, side);
    double coarser = at(model->levels[index + 1].cells, x / 2, y / 2)[STIR];
    return cut ? no_past : 0.1 * fmax(coarser - sure_stir, 0);
}

/* What the blend that gives this frame that weight has above the noise that is left in it. */
static double signal_of(struct energy energy, double weight)
{
    return fmax(
        energy.past + 2 * weight * energy.both + weight * weight * energy.change - 1.2 * weight, 0);
}

static double kept_share(double signal, double noise)
{
    return (signal + 0.05 * noise) / (signal + 1.05 * noise);
}

static void filter_cell(struct denoise_model *model, int index, int x, int y, int age)
{
    const struct level *level = &model->levels[index];
    double *cell = at(level->cells, x, y), doubt = age == 0 ? no_past : cell[DOUBT];
    struct energy gray = measure(model, index, x, y, false, age, doubt);
    struct energy colour = measure(model, index, x, y, true, age, doubt);
    cell[STIR] = fmax(fmax(gray.change - 1.25 * (1 + doubt), colour.change - 4 * (1 + doubt)), 0);
    if (index == DENOISE_LEVELS - 1 && x << DENOISE_LEVELS < model->width)
        model->stirred += cell[STIR] > sure_stir;
    double gone = fmax(-2 * gray.both - 1.3 * gray.past - 2 * doubt - 0.2, 0);
    doubt += 0.002 + 0.8 * cell[STIR] + 10 * gone + inherited_stir(model, index, x, y);
    double weight = cell[DOUBT] = doubt / (1 + doubt);

    double bright = signal_of(gray, weight), coloured = signal_of(colour, weight) + 0.02 * bright;
    const double shares[] = {kept_share(bright, 0.75 * weight), kept_share(coloured, weight)};
    struct plane coarser = (index == DENOISE_LEVELS - 1 ? model->noisy : model->clean)[index + 1];
    for (int i = 0; i < 12; i++) {
        int across = 2 * x + i % 2, down = 2 * y + i / 2 % 2, channel = i / 4;
        double mean = at(level->past, across, down)[channel] +
                      weight * at(level->change, across, down)[channel];
        if (down < model->clean[index].height)
            at(model->clean[index], across, down)[channel] =
                enlarged(coarser, across, down, channel) + shares[channel > 0] * mean;
    }
}

/* The running mean is kept in 16 bits, as 64ths of a level. */
static void update_past(const struct level *level)
{
    for (int y = 0; y < level->past.height; y++)
        for (int x = 0; x < level->past.width; x++)
            for (int i = 0; i < 3; i++) {
                double *past = &at(level->past, x, y)[i];
                double mean =
                    *past + at(level->cells, x / 2, y / 2)[DOUBT] * at(level->change, x, y)[i];
                *past = nearbyint(fmin(fmax(64 * mean, -32767), 32767)) / 64;
            }
}

static void filter_levels(struct denoise_model *model, int age)
{
    for (int index = DENOISE_LEVELS - 1; index >= 0; index--) {
        find_change(model, index, age);
        for (int y = 0; y < model->levels[index].cells.height; y++)
            for (int x = 0; x < model->levels[index].cells.width; x++)
                filter_cell(model, index, x, y, age);
        update_past(&model->levels[index]);
    }
    noise_model_settle(&model->noise, age, model->strength);
    model->stirred_before = model->stirred;
    model->stirred = 0;
}

void denoise_model_filter(struct denoise_model *model, struct picture input)
{
    int age = model->frames < 2 ? model->frames : 2 + model->frames % 10000;
    take_picture(model->noisy[0], input);
    for (int i = 0; i < DENOISE_LEVELS; i++)
        reduce(model->noisy[i], model->noisy[i + 1]);
    /* A first frame goes through once just to have its noise measured. */
    if (age == 0)
        filter_levels(model, age);
    filter_levels(model, age);
    model->frames++;
}

double denoise_model_sample(const struct denoise_model *model, int x, int y, int channel)
{
    double level = 0;
    for (int i = 0; i < 3; i++)
        level += at(model->clean[0], x, y)[i] * axes[i][channel] / sqrt(axis_squares[i]);
    return fmin(fmax(level, 0), 255);
}
