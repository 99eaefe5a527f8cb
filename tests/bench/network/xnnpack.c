/* The person network in XNNPACK, for the benchmarks to load through ctypes.  */
#include "analysis/model.h"

#include <math.h>
#include <stdbool.h>
#include <xnnpack.h>

#define EXPORTED __attribute__((visibility("default")))

enum { SIDE = 256, PICTURE_ID = 0, RESULT_ID = 1 };

struct tensor {
    uint32_t id;
    size_t side;
};

static uint32_t define(xnn_subgraph_t graph, size_t rank, const size_t *shape, const float *data,
                       uint32_t outside)
{
    uint32_t id = XNN_INVALID_VALUE_ID,
             flags = outside == PICTURE_ID  ? XNN_VALUE_FLAG_EXTERNAL_INPUT
                     : outside == RESULT_ID ? XNN_VALUE_FLAG_EXTERNAL_OUTPUT
                                            : 0;
    xnn_define_tensor_value(graph, xnn_datatype_fp32, rank, shape, data, outside, flags, &id);
    return id;
}

static enum xnn_status define_convolution(xnn_subgraph_t graph, const struct model_operator *layer,
                                          uint32_t from, uint32_t to)
{
    uint32_t size = (uint32_t)layer->size, stride = (uint32_t)layer->stride;
    size_t inputs = (size_t)layer->input_channels, outputs = (size_t)layer->channels;
    bool depthwise = layer->kind == OPERATOR_DEPTHWISE;
    uint32_t weights = define(graph, 4, (size_t[]){depthwise ? 1 : outputs, size, size, inputs},
                              layer->weights, XNN_INVALID_VALUE_ID);
    uint32_t biases = define(graph, 1, &outputs, layer->biases, XNN_INVALID_VALUE_ID);
    uint32_t before = (size - stride) / 2, after = size - stride - before;
    if (layer->kind == OPERATOR_TRANSPOSED)
        return xnn_define_deconvolution_2d(graph, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 1, 1, 1, inputs,
                                           outputs, -INFINITY, INFINITY, from, weights, biases, to,
                                           0);
    if (depthwise)
        return xnn_define_depthwise_convolution_2d(graph, before, after, after, before, size, size,
                                                   stride, stride, 1, 1, 1, inputs, -INFINITY,
                                                   INFINITY, from, weights, biases, to, 0);
    return xnn_define_convolution_2d(graph, before, after, after, before, size, size, stride,
                                     stride, 1, 1, 1, inputs, outputs, -INFINITY, INFINITY, from,
                                     weights, biases, to, 0);
}

/* XNNPACK fuses each ReLU into the layer before it by itself. */
static enum xnn_status define_layer(xnn_subgraph_t graph, const struct model_operator *layer,
                                    const struct tensor *tensors, struct tensor to)
{
    uint32_t from = tensors[layer->inputs[0]].id, second = tensors[layer->inputs[1]].id;
    switch (layer->kind) {
    case OPERATOR_DOUBLE:
        return xnn_define_static_resize_bilinear_2d(graph, to.side, to.side, from, to.id, 0);
    case OPERATOR_MEAN:
        return xnn_define_global_average_pooling_2d(graph, -INFINITY, INFINITY, from, to.id, 0);
    case OPERATOR_ADD:
        return xnn_define_add2(graph, -INFINITY, INFINITY, from, second, to.id, 0);
    case OPERATOR_MULTIPLY:
        return xnn_define_multiply2(graph, -INFINITY, INFINITY, from, second, to.id, 0);
    case OPERATOR_RELU:
        return xnn_define_clamp(graph, 0, INFINITY, from, to.id, 0);
    case OPERATOR_HARD_SWISH:
        return xnn_define_hardswish(graph, from, to.id, 0);
    case OPERATOR_LOGISTIC:
        return xnn_define_sigmoid(graph, from, to.id, 0);
    default:
        return define_convolution(graph, layer, from, to.id);
    }
}

/* `picture` is 256x256 RGB floats with 16 spare bytes, and `result` gets the probabilities. Gives
 * the runtime for xnnpack_run(), or NULL. */
EXPORTED xnn_runtime_t xnnpack_open(float *picture, float *result, int threads)
{
    xnn_subgraph_t graph;
    if (xnn_initialize(NULL) || xnn_create_subgraph(2, 0, &graph))
        return NULL;
    struct tensor tensors[person_model.count + 1];
    tensors[0] =
        (struct tensor){define(graph, 4, (size_t[]){1, SIDE, SIDE, 3}, NULL, PICTURE_ID), SIDE};
    bool failed = false;
    for (int i = 0; i < person_model.count; i++) {
        const struct model_operator *layer = &person_model.operators[i];
        size_t side = (size_t)model_side_after(layer, (int)tensors[layer->inputs[0]].side);
        tensors[i + 1] = (struct tensor){
            define(graph, 4, (size_t[]){1, side, side, (size_t)layer->channels}, NULL,
                   i + 1 == person_model.count ? RESULT_ID : XNN_INVALID_VALUE_ID),
            side};
        failed |= define_layer(graph, layer, tensors, tensors[i + 1]) != xnn_status_success;
    }
    /* Its threads spin between the layers of a run, and then sleep. */
    xnn_runtime_t runtime = NULL;
    failed =
        failed ||
        xnn_create_runtime_v2(graph, pthreadpool_create((size_t)threads), XNN_FLAG_YIELD_WORKERS,
                              &runtime) ||
        xnn_setup_runtime(
            runtime, 2, (struct xnn_external_value[]){{PICTURE_ID, picture}, {RESULT_ID, result}});
    xnn_delete_subgraph(graph);
    return failed ? NULL : runtime;
}

EXPORTED bool xnnpack_run(xnn_runtime_t runtime)
{
    return xnn_invoke_runtime(runtime) == xnn_status_success;
}
