/* The factors between BGRA and YUV, for the kernels that unpack and pack frames. */
#pragma once

#include "base/pixel_format.h"

#include <stdio.h>

/* The number by which those kernels know the shape's matrix and range. */
int raw_encoding_of(struct frame_shape shape);

/* Writes kernels/raw.cl for this format, with the factors of all encodings. */
void raw_write_source(enum pixel_format format, FILE *source);
