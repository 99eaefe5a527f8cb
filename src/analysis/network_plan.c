/* The network is a MobileNetV3 with a decoder of three stages. Each function below takes the
 * model's next convolutions, in the order of its file. */
#include "analysis/network_plan.h"

#include "base/numbers.h"

#include <stdbool.h>

/* Kernels may read this far past a tensor, and no place is 0. */
enum { SLACK = 64 };
/* The rows of shares that a tensor can have: one for each of its rows, and then a decoder's. */
enum { SHARE_ROWS = NETWORK_MAX_HEIGHT };

struct tensor {
    int place, channels, width_shift, height;
    int shares, share_rows; /* of its means */
};

struct planner {
    const struct model_operator *operators;
    struct network_tiling tiling;
    struct network_plan *plan;
    struct network_layer *layer; /* the next one */
    float *weights;
    int weight_count;
    int spare[2]; /* places for tensors that only the next layer reads */
};

static const struct model_operator *next_convolution(struct planner *planner)
{
    while (!planner->operators->weights)
        planner->operators++;
    return planner->operators++;
}

static int allocate(struct planner *planner, int floats)
{
    int place = planner->plan->tensor_floats;
    planner->plan->tensor_floats += round_up(floats, SLACK) + SLACK;
    return place;
}

static int allocate_matrix(struct planner *planner, int inputs, int outputs)
{
    int place = planner->weight_count;
    planner->weight_count += (inputs + 1) * outputs;
    return place;
}

static int inputs_of(const struct model_operator *convolution)
{
    int taps = convolution->size * convolution->size;
    return convolution->kind == OPERATOR_DEPTHWISE    ? taps
           : convolution->kind == OPERATOR_TRANSPOSED ? convolution->input_channels
                                                      : taps * convolution->input_channels;
}

/* The input after the last is the bias. */
static float weight_of(const struct model_operator *convolution, int input, int output)
{
    int inputs = inputs_of(convolution);
    if (input == inputs)
        return convolution->biases[output % convolution->channels];
    if (convolution->kind == OPERATOR_DEPTHWISE)
        return convolution->weights[input * convolution->channels + output];
    if (convolution->kind == OPERATOR_TRANSPOSED)
        return convolution->weights[output % 4 * inputs + input];
    return convolution->weights[output * inputs + input] / (convolution->size > 1 ? 255.0f : 1);
}

static int add_matrix(struct planner *planner, const struct model_operator *convolution,
                      int outputs)
{
    int inputs = inputs_of(convolution), place = allocate_matrix(planner, inputs, outputs);
    for (int i = 0; planner->weights && i < (inputs + 1) * outputs; i++)
        planner->weights[place + i] = weight_of(convolution, i / outputs, i % outputs);
    return place;
}

/* Its first half makes the results of `first`, and its second half carries those through `second`,
 * without that one's biases. */
static int add_chained_matrix(struct planner *planner, const struct model_operator *first,
                              const struct model_operator *second)
{
    int count = first->channels, place = allocate_matrix(planner, first->input_channels, 2 * count);
    for (int i = 0; planner->weights && i < (first->input_channels + 1) * count; i++) {
        int input = i / count, output = i % count;
        float *cell = &planner->weights[place + 2 * input * count + output];
        cell[0] = weight_of(first, input, output);
        cell[count] = 0;
        for (int k = 0; k < count; k++)
            cell[count] += weight_of(first, input, k) * weight_of(second, k, output);
    }
    return place;
}

static void set_gate(struct planner *planner, struct tensor measured,
                     const struct model_operator *squeeze, const struct model_operator *excite)
{
    struct network_layer *layer = planner->layer;
    layer->gate_shares = measured.shares;
    layer->gate_rows = measured.share_rows;
    layer->gate_channels = measured.channels;
    if (squeeze) {
        layer->squeeze = add_matrix(planner, squeeze, squeeze->channels);
        layer->squeezed_channels = squeeze->channels;
    }
    layer->excite = add_matrix(planner, excite, excite->channels);
}

enum { KEPT = 1, MEASURED = 2 }; /* a later layer than the next reads the result, or its means */

/* Completes the next layer, which may have its gate, addend and window already. */
static struct tensor add_layer(struct planner *planner, struct tensor input, int matrix,
                               int channels, enum activation activation, int uses)
{
    struct network_layer *layer = planner->layer++;
    layer->input = input.place;
    layer->input_channels = input.channels;
    layer->width_shift = input.width_shift;
    layer->height = input.height;
    layer->matrix = matrix;
    layer->channels = channels;
    layer->activation = (int)activation;
    layer->size = max_int(layer->size, 1);
    layer->stride = max_int(layer->stride, 1);
    int cells = layer->window ? planner->tiling.depthwise_cells : planner->tiling.pointwise_cells;
    layer->band = (cells >> input.width_shift) / layer->stride;

    struct tensor output = {.channels = channels,
                            .width_shift = input.width_shift - (layer->stride - 1),
                            .height = input.height / layer->stride};
    output.place = uses & KEPT ? allocate(planner, channels * output.height << output.width_shift)
                               : planner->spare[input.place == planner->spare[0]];
    output.share_rows = divide_up(output.height, layer->band);
    if (uses & MEASURED) {
        layer->shares = output.shares = allocate(planner, SHARE_ROWS * channels);
        layer->share_channels = channels;
    }
    layer->output = output.place;
    return output;
}

static struct tensor add_convolution(struct planner *planner, struct tensor input,
                                     const struct model_operator *convolution,
                                     enum activation activation, int uses)
{
    return add_layer(planner, input, add_matrix(planner, convolution, convolution->channels),
                     convolution->channels, activation, uses);
}

static void set_window(struct planner *planner, const struct model_operator *depthwise)
{
    planner->layer->window = add_matrix(planner, depthwise, depthwise->channels);
    planner->layer->size = depthwise->size;
    planner->layer->stride = depthwise->stride;
}

/* Widens, filters each channel, and narrows again. If the size stays, the input is added. */
static struct tensor add_bottleneck(struct planner *planner, struct tensor input, bool gated,
                                    int uses)
{
    const struct model_operator *widen = next_convolution(planner),
                                *depthwise = next_convolution(planner);
    set_window(planner, depthwise);
    struct tensor wide = add_convolution(
        planner, input, widen, depthwise->size == 5 ? ACTIVATION_HARD_SWISH : ACTIVATION_RELU,
        gated ? MEASURED : 0);
    if (gated) {
        const struct model_operator *squeeze = next_convolution(planner);
        set_gate(planner, wide, squeeze, next_convolution(planner));
    }
    planner->layer->addend = depthwise->stride == 1 ? input.place : 0;
    return add_convolution(planner, wide, next_convolution(planner), ACTIVATION_NONE, KEPT | uses);
}

/* The model doubles `low`, narrows it, adds the gated `skipped` and convolves the sum. Doubling
 * commutes with both convolutions and keeps the means, so `low` goes through them while it is
 * small, and the gate gets the means of the sum by adding up the shares of both. */
static struct tensor add_decoder(struct planner *planner, struct tensor low, struct tensor skipped)
{
    const struct model_operator *narrow = next_convolution(planner),
                                *squeeze = next_convolution(planner),
                                *excite = next_convolution(planner),
                                *mix = next_convolution(planner);
    planner->layer->shares = skipped.shares + skipped.share_rows * skipped.channels;
    planner->layer->share_channels = skipped.channels;
    low = add_layer(planner, low, add_chained_matrix(planner, narrow, mix), 2 * mix->channels,
                    ACTIVATION_NONE, 0);
    skipped.share_rows += low.share_rows;

    set_gate(planner, skipped, squeeze, excite);
    set_window(planner, next_convolution(planner));
    planner->layer->addend = low.place;
    planner->layer->keeps_input = true;
    struct network_layer *layer = planner->layer;
    struct tensor output = add_convolution(planner, skipped, mix, ACTIVATION_RELU, 0);
    output.place = layer->output = planner->spare[low.place == planner->spare[0]];
    return output;
}

void network_plan(struct network_plan *plan, const struct model *model, int height,
                  struct network_tiling tiling, float *weights)
{
    *plan = (struct network_plan){.tensor_floats = SLACK};
    struct planner planner = {model->operators, tiling, plan, plan->layers, weights, SLACK, {0}};

    struct tensor picture = {.place = allocate(&planner, NETWORK_WIDTH * height),
                             .channels = PICTURE_INPUTS,
                             .width_shift = __builtin_ctz(NETWORK_WIDTH / 2),
                             .height = height / 2};
    for (int i = 0; i < 2; i++)
        planner.spare[i] = allocate(&planner, 16 * picture.height << picture.width_shift);

    struct tensor half = add_convolution(&planner, picture, next_convolution(&planner),
                                         ACTIVATION_HARD_SWISH, KEPT | MEASURED);
    struct tensor quarter = add_bottleneck(&planner, half, true, MEASURED);
    struct tensor eighth = add_bottleneck(&planner, quarter, false, 0);
    eighth = add_bottleneck(&planner, eighth, false, MEASURED);
    struct tensor sixteenth = eighth;
    for (int i = 0; i < 5; i++)
        sixteenth = add_bottleneck(&planner, sixteenth, true, i == 4 ? MEASURED : 0);

    struct tensor result =
        add_convolution(&planner, sixteenth, next_convolution(&planner), ACTIVATION_RELU, 0);
    set_gate(&planner, sixteenth, NULL, next_convolution(&planner));
    result = add_decoder(&planner, result, eighth);
    result = add_decoder(&planner, result, quarter);
    result = add_decoder(&planner, result, half);
    add_layer(&planner, result,
              add_matrix(&planner, next_convolution(&planner), NETWORK_RESULT_CHANNELS),
              NETWORK_RESULT_CHANNELS, ACTIVATION_NONE, 0);
}
