#include "reference/reference.h"

#include "base/numbers.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

struct window {
    const struct filter_type *type;
    int size;
    int weights[FILTER_MAX_SIZE]; /* for the Gaussian, out of 256 */
};

size_t picture_bytes(struct picture picture)
{
    return (size_t)picture.width * (size_t)picture.height * 4;
}

uint8_t *picture_pixel(struct picture picture, int x, int y)
{
    x = clamp_int(x, 0, picture.width - 1);
    y = clamp_int(y, 0, picture.height - 1);
    return picture.pixels + (size_t)(y * picture.width + x) * 4;
}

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

static int gaussian(const struct window *window, struct picture picture, int left, int top,
                    int channel)
{
    int sum = 0;
    for (int y = 0; y < window->size; y++)
        for (int x = 0; x < window->size; x++)
            sum += window->weights[y] * window->weights[x] *
                   picture_pixel(picture, left + x, top + y)[channel];
    return (sum + 32768) >> 16;
}

static int median(int size, struct picture picture, int left, int top, int channel)
{
    int counts[256] = {0};
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            counts[picture_pixel(picture, left + x, top + y)[channel]]++;
    int level = 0;
    for (int seen = counts[0]; seen <= size * size / 2; seen += counts[level])
        level++;
    return level;
}

static bool check_pixel(const struct window *window, struct picture picture, const uint8_t *result,
                        int x, int y, struct error *error)
{
    int left = x - window->size / 2, top = y - window->size / 2;
    for (int channel = 0; channel < 4; channel++) {
        int expected = window->type == &filter_gaussian
                           ? gaussian(window, picture, left, top, channel)
                           : median(window->size, picture, left, top, channel);
        int got = result[(y * picture.width + x) * 4 + channel];
        if (got != expected)
            return error_fail(error, "%s %d on %dx%d gives %d for %d at x %d, y %d, channel %d",
                              window->type->name, window->size, picture.width, picture.height, got,
                              expected, x, y, channel);
    }
    return true;
}

bool reference_check(const struct filter_spec *spec, struct picture picture, const uint8_t *result,
                     double effort, struct error *error)
{
    /* A copy is the median of one sample. */
    struct window window = {spec->type, spec->type == &filter_copy ? 1 : (int)spec->values[0], {0}};
    if (spec->type == &filter_gaussian)
        reference_gaussian_weights(window.size, spec->values[1], window.weights);

    int width = picture.width, pixels = width * picture.height;
    int affordable = (int)fmin(effort / (4.0 * (window.size * window.size + 64)), pixels);
    const int corners[] = {0, width - 1, pixels - width, pixels - 1};
    uint64_t random = (uint64_t)pixels;
    for (int i = 0; i < affordable; i++) {
        int at = affordable == pixels ? i : i < 4 ? corners[i] : random_below(&random, pixels);
        if (!check_pixel(&window, picture, result, at % width, at / width, error))
            return false;
    }
    return true;
}
