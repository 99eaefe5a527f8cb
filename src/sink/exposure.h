/* Tells when a camera that has just started has found its exposure and white balance. */
#pragma once

#include "base/frame.h"

/* Starts as zeros. */
struct exposure {
    bool started;
    double start, steady_since;
    double levels[3]; /* the means of B, G and R at `steady_since` */
};

/* Takes BGRA frames in turn. A scene that keeps changing counts as settled after three seconds. */
bool exposure_has_settled(struct exposure *exposure, const struct frame *frame);
