#include "reference/network_alone.h"

#include "analysis/analysis.h"

#include <math.h>
#include <stdlib.h>

#if CAMFILTER_PERSON_MODEL

bool network_alone_open(struct network_alone *alone, struct queue *queue, const uint8_t *pixels,
                        int height, struct error *error)
{
    struct network *network = &alone->network;
    filter_close(&alone->filter);
    return filter_open(&alone->filter, &(struct filter_spec){.type = &analysis_people}, false,
                       queue->compute, error) &&
           network_open(network, &alone->filter, queue, height, error) &&
           opencl_check(clEnqueueWriteBuffer(queue->handle, network->tensors, CL_TRUE,
                                             (size_t)network->picture * sizeof(float),
                                             (size_t)height * NETWORK_WIDTH * 4, pixels, 0, NULL,
                                             NULL),
                        "write a picture", error);
}

bool network_alone_read(const struct network_alone *alone, float *result, struct error *error)
{
    const struct network *network = &alone->network;
    size_t bytes =
        (size_t)network->height * NETWORK_WIDTH / 4 * NETWORK_RESULT_CHANNELS * sizeof(float);
    float *logits = error_allocate(bytes, error);
    bool done =
        logits && opencl_check(clEnqueueReadBuffer(network->queue->handle, network->tensors,
                                                   CL_TRUE, (size_t)network->result * sizeof(float),
                                                   bytes, logits, 0, NULL, NULL),
                               "read a result", error);
    for (int i = 0; done && i < network->height * NETWORK_WIDTH; i++) {
        int x = i % NETWORK_WIDTH, y = i / NETWORK_WIDTH,
            row = y / 2 * NETWORK_RESULT_CHANNELS + y % 2 * 2 + x % 2;
        result[i] = 1 / (1 + expf(-logits[row * (NETWORK_WIDTH / 2) + x / 2]));
    }
    free(logits);
    return done;
}

#endif
