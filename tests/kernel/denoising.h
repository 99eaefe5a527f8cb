/* Denoise against its plain twin, over the frames of short made-up clips. */
#pragma once

#include "pipeline/engine/built_chain.h"
#include "reference/reference.h"

/* `step` is a denoiser that has not seen a frame of this size last. `strength` is negative for
 * `auto`. */
void denoising_check(struct queue *queue, struct step *step, double strength, int width, int height,
                     int frames);
