/* The person network in plain C: each operator of a model's table in turn, with nothing fused. */
#pragma once

#include "analysis/model.h"

/* `picture` has red, green and blue from 0 to 1 for each pixel, and sides that are multiples of 16.
 * `result` gets each pixel's probability. */
void reference_person_network(const struct model *model, const float *picture, int width,
                              int height, float *result);
