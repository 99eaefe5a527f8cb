#include "reference/person_network.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The channels of a pixel lie side by side. */
struct tensor {
    int width, height, channels;
    float *values;
};

static float *pixel(const struct tensor *tensor, int x, int y)
{
    return tensor->values + (size_t)(y * tensor->width + x) * (size_t)tensor->channels;
}

static float dot(const float *a, const float *b, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void convolve(const struct model_operator *layer, const struct tensor *from, int x, int y,
                     float *result)
{
    int taps = layer->size * layer->size, padding = (layer->size - layer->stride) / 2;
    memcpy(result, layer->biases, (size_t)layer->channels * sizeof *result);
    for (int tap = 0; tap < taps; tap++) {
        int column = x * layer->stride + tap % layer->size - padding;
        int row = y * layer->stride + tap / layer->size - padding;
        if (column < 0 || column >= from->width || row < 0 || row >= from->height)
            continue;
        const float *input = pixel(from, column, row);
        for (long c = 0; c < layer->channels; c++)
            result[c] += layer->kind == OPERATOR_DEPTHWISE
                             ? input[c] * layer->weights[(long)tap * layer->channels + c]
                             : dot(input, layer->weights + (c * taps + tap) * from->channels,
                                   from->channels);
    }
}

/* A doubled pixel lies a quarter of the way from its own to the neighbour on its side. */
static void interpolate(const struct tensor *from, int x, int y, float *result)
{
    int column = min_int(max_int(x / 2 + x % 2 * 2 - 1, 0), from->width - 1);
    int row = min_int(max_int(y / 2 + y % 2 * 2 - 1, 0), from->height - 1);
    for (int c = 0; c < from->channels; c++)
        result[c] = (9 * pixel(from, x / 2, y / 2)[c] + 3 * pixel(from, column, y / 2)[c] +
                     3 * pixel(from, x / 2, row)[c] + pixel(from, column, row)[c]) /
                    16;
}

static void average(const struct tensor *from, float *result)
{
    for (int c = 0; c < from->channels; c++) {
        double sum = 0;
        for (int i = 0; i < from->width * from->height; i++)
            sum += pixel(from, i, 0)[c];
        result[c] = (float)(sum / (from->width * from->height));
    }
}

static float combine(enum operator_kind kind, float value, float other)
{
    switch (kind) {
    case OPERATOR_ADD:
        return value + other;
    case OPERATOR_MULTIPLY:
        return value * other;
    case OPERATOR_RELU:
        return fmaxf(value, 0);
    case OPERATOR_HARD_SWISH:
        return value * fminf(fmaxf(value + 3, 0), 6) / 6;
    default:
        return 1 / (1 + expf(-value));
    }
}

static void make_pixel(const struct model_operator *layer, const struct tensor *tensors, int x,
                       int y, float *result)
{
    const struct tensor *from = &tensors[layer->inputs[0]], *second = &tensors[layer->inputs[1]];
    if (layer->kind == OPERATOR_CONVOLUTION || layer->kind == OPERATOR_DEPTHWISE) {
        convolve(layer, from, x, y, result);
    } else if (layer->kind == OPERATOR_TRANSPOSED) {
        const float *weights = layer->weights + (long)(y % 2 * 2 + x % 2) * from->channels;
        *result = *layer->biases + dot(pixel(from, x / 2, y / 2), weights, from->channels);
    } else if (layer->kind == OPERATOR_DOUBLE) {
        interpolate(from, x, y, result);
    } else if (layer->kind == OPERATOR_MEAN) {
        average(from, result);
    } else {
        const float *own = pixel(from, x, y), *other = own;
        if (layer->inputs[1])
            other = layer->kind == OPERATOR_ADD ? pixel(second, x, y) : second->values;
        for (int c = 0; c < layer->channels; c++)
            result[c] = combine(layer->kind, own[c], other[c]);
    }
}

void reference_person_network(const struct model *model, const float *picture, int width,
                              int height, float *result)
{
    struct tensor tensors[model->count + 1];
    tensors[0] = (struct tensor){width, height, 3, (float *)picture};
    for (int i = 0; i < model->count; i++) {
        const struct model_operator *layer = &model->operators[i];
        struct tensor *from = &tensors[layer->inputs[0]], *to = &tensors[i + 1];
        *to = (struct tensor){model_side_after(layer, from->width),
                              model_side_after(layer, from->height), layer->channels, result};
        if (i + 1 < model->count)
            to->values =
                calloc((size_t)to->width * (size_t)(to->height * to->channels), sizeof(float));
        for (int y = 0; y < to->height; y++)
            for (int x = 0; x < to->width; x++)
                make_pixel(layer, tensors, x, y, pixel(to, x, y));
    }
    for (int i = 1; i < model->count; i++)
        free(tensors[i].values);
}
