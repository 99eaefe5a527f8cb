/* Denoise against its plain twin, over the frames of short made-up clips. */
#pragma once

#include "reference/reference.h"

/* `filter` is a denoiser that has not seen a frame of this size last. `strength` is negative for
 * `auto`. */
void denoising_check(struct queue *queue, struct filter *filter, double strength, int width,
                     int height, int frames);
