/* Makes sound slightly longer or shorter. libav.h describes these functions. */
#pragma once

#include "adapters/libav/libav.h"

struct stretcher *stretcher_open(struct error *error);
int stretcher_run(struct stretcher *stretcher, double stretch, const float *from, int count,
                  float *to, int room);
void stretcher_close(struct stretcher *stretcher);
