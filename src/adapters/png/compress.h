/* Writes PNG with ISA-L's deflate, which is several times as fast as libpng's. */
#pragma once

#include "adapters/picture/format.h"

bool png_compress(const struct picture *picture, struct buffer *file, struct error *error);

/* Tells whether png_compress() wrote this file, in any version of camfilter. */
bool png_is_ours(const struct buffer *file);
