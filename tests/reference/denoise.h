/* The plain twin of kernels/denoise_*.cl, which explain the method. It works in doubles, on one
 * sample at a time, and keeps its past from frame to frame. */
#pragma once

#include "reference/reference.h"

struct denoise_model;

/* For frames of this size. `strength` is negative for `auto`. */
struct denoise_model *denoise_model_open(int width, int height, double strength);
void denoise_model_close(struct denoise_model *model);

/* Takes the next frame. */
void denoise_model_filter(struct denoise_model *model, struct picture input);

/* Blue, green or red of that frame's result, before rounding. */
double denoise_model_sample(const struct denoise_model *model, int x, int y, int channel);

/* The noise that it reports for that frame. */
double denoise_model_deviation(const struct denoise_model *model);
