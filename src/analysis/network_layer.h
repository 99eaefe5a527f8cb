/* One fused layer of the person network, as the host plans it and kernels/network.cl reads it. This
 * file is both C and OpenCL C. */

/* The first layer sees its picture as the 3x3 colours that each of its cells takes. */
enum { PICTURE_INPUTS = 27 };

enum activation { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_HARD_SWISH };

/* Tensors are places in one buffer of floats. They have rows, in each row channels, and in each
 * channel columns. Matrices are places in the weights, and have a row for each input and then one
 * of biases. A place of 0 means that the layer has no such part. */
struct network_layer {
    /* A 1x1 convolution. Its input's channels are first scaled by the gate, if it has one. */
    int input, input_channels, width_shift, height;
    int matrix, channels, activation;
    /* It is added before the activation. A depthwise layer doubles its size first, and takes the
     * second half of its channels. */
    int addend;

    /* A depthwise convolution of the result, with the same activation. */
    int window, size, stride; /* without a window, the others are 1 */
    int keeps_input;          /* the result of the 1x1 convolution is added to it */

    int output;
    int band; /* the rows of the output that one work-group makes */
    /* Each band leaves a row here, with its share of the means of the first so many channels. */
    int shares, share_channels;

    /* The gate turns the means of an earlier layer into a factor for each channel. */
    int gate_shares, gate_rows, gate_channels;
    int squeeze, squeezed_channels, excite;
};
