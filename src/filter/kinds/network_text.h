/* A network as OpenCL C. */
#pragma once

#include "filter/kinds/network.h"

#include <stdio.h>

/* Defines NETWORK as a list of the macros that the median's kernels have, and HISTORY as the number
 * of values that a descending one keeps. Of every five exchanges, `second_turns` take the second
 * way of kernels/lanes_order.cl. False only for lack of memory. */
bool network_write(struct network_shape shape, int second_turns, FILE *source);
