/* The person model, as the tables that a build step makes of its file. */
#pragma once

enum operator_kind {
    OPERATOR_CONVOLUTION, /* weights by output, row, column and input */
    OPERATOR_DEPTHWISE,   /* weights by row, column and channel */
    OPERATOR_TRANSPOSED,  /* makes 2x2 pixels of each; weights by row, column and input */
    OPERATOR_DOUBLE,      /* a bilinear resize, with half-pixel centres */
    OPERATOR_MEAN,        /* of each channel over the whole picture */
    OPERATOR_ADD,
    OPERATOR_MULTIPLY, /* by a second input that has one pixel */
    OPERATOR_RELU,
    OPERATOR_HARD_SWISH,
    OPERATOR_LOGISTIC,
};

/* Convolutions pad with zeros as TensorFlow's SAME does, which puts an odd row or column last. */
struct model_operator {
    enum operator_kind kind;
    int inputs[2]; /* 0 is the picture, as RGB from 0 to 1, and N is the result of operator N - 1 */
    int input_channels, channels;
    int size, stride;     /* of a convolution's window */
    const float *weights; /* NULL unless it is a convolution */
    const float *biases;
};

static inline int model_side_after(const struct model_operator *layer, int side)
{
    if (layer->kind == OPERATOR_DOUBLE || layer->kind == OPERATOR_TRANSPOSED)
        return 2 * side;
    return layer->kind == OPERATOR_MEAN ? 1 : layer->stride == 2 ? side / 2 : side;
}

struct model {
    const struct model_operator *operators;
    int count;
};

/* Google's selfie_segmentation.tflite. It exists only if CAMFILTER_PERSON_MODEL is 1. */
extern const struct model person_model;
