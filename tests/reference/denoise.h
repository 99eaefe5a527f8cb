/* The plain twin of kernels/denoise.cl, which explains the method. It works in doubles, on one
 * sample at a time, and keeps its past from frame to frame. */
#pragma once

#include "reference/reference.h"

struct denoise_model;

/* For frames of this size. `strength` is negative for `auto`. `chunk` is the device's chunk of
 * pixels, which decides how far the frame is padded and which patches report their noise. */
struct denoise_model *denoise_model_open(int width, int height, double strength, int chunk);
void denoise_model_close(struct denoise_model *model);

/* Takes the next frame. */
void denoise_model_filter(struct denoise_model *model, struct picture input);

/* Blue, green or red of that frame's result, before rounding. */
double denoise_model_sample(const struct denoise_model *model, int x, int y, int channel);
