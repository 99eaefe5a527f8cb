/* PNG through libpng, whose complaints OpenCV would leave on standard error. */
#pragma once

#include "picture/picture.h"

/* Decodes into `pixels`, and fills in what the picture's header does not tell. The file must have
 * the size of the picture's shape. */
bool png_reader_decode(const struct buffer *file, struct buffer *pixels, struct picture *picture,
                       struct error *error);
