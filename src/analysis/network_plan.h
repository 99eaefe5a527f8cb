/* The person network as a list of fused layers, with their weights in the kernels' order. */
#pragma once

#include "analysis/model.h"
#include "analysis/network_layer.h"

/* The network's picture has this width, and a height that is a multiple of the step. */
enum { NETWORK_WIDTH = 256, NETWORK_HEIGHT_STEP = 32, NETWORK_MAX_HEIGHT = 256 };
enum { NETWORK_LAYERS = 25, NETWORK_WEIGHTS = 1 << 17 };

/* The result is a tensor at half the size. Its first four channels are the logits of 2x2 pixels. */
enum { NETWORK_RESULT_CHANNELS = 8 };

/* How a device divides the layers among work-groups. */
struct network_tiling {
    int channels;                         /* of one work-group */
    int pointwise_cells, depthwise_cells; /* of the input, at most, in a band */
};

struct network_plan {
    struct network_layer layers[NETWORK_LAYERS];
    int tensor_floats; /* the size of the buffer. The first layer's input is BGRA pixels */
};

/* It is quick without `weights`, which otherwise gets up to NETWORK_WEIGHTS floats. */
void network_plan(struct network_plan *plan, const struct model *model, int height,
                  struct network_tiling tiling, float *weights);
