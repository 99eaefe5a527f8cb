/* The person network on a device, without the analyses round it, to set beside its reference. */
#pragma once

#include "analysis/network.h"

/* Starts as zeros. */
struct network_alone {
    struct filter filter;
    struct network network;
};

/* Builds it, and gives it a BGRA picture of NETWORK_WIDTH by `height`. */
bool network_alone_open(struct network_alone *alone, struct queue *queue, const uint8_t *pixels,
                        int height, struct error *error);
/* Waits for network_enqueue(), and gives each pixel's probability. */
bool network_alone_read(const struct network_alone *alone, float *result, struct error *error);
