/* The filters in plain C, written to be obviously right. Frames are BGRA without padding. */
#pragma once

#include "filter/table.h"

#include <stdint.h>

/* The floor for the benchmark: it only copies the frame. */
extern const struct filter_type filter_copy;

struct picture {
    uint8_t *pixels;
    int width, height;
};

size_t picture_bytes(struct picture picture);
/* The nearest pixel to a place that may lie outside. */
uint8_t *picture_pixel(struct picture picture, int x, int y);

/* A picture of the size that the filter makes of `input`, over `pixels`. */
struct picture reference_result(const struct filter_spec *spec, struct picture input,
                                uint8_t *pixels);

/* `size` weights out of 256. */
void reference_gaussian_weights(int size, double sigma, int *weights);

/* The most that a level of ours may differ from OpenCV's on the CPU. */
int reference_opencv_tolerance(const struct filter_spec *spec);

/* Whether reference_check() knows the filter. The others have checks of their own. */
bool reference_covers(const struct filter_spec *spec);

/* Whether `result` is what the filter makes of the picture; if not, says where they differ. Past
 * `effort` window samples, it compares the corners and a random choice of pixels. */
bool reference_check(const struct filter_spec *spec, struct picture picture, uint8_t *result,
                     double effort, struct error *error);
