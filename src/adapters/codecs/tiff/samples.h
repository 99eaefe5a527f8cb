/* Turns the samples that libtiff has decompressed into BGRA. libtiff's own conversion multiplies by
 * alpha, which loses colour, and takes neither floats nor most bit depths. */
#pragma once

#include "adapters/codecs/tiff/file.h"
#include "adapters/picture/format.h"

/* For gray, palette, RGB, CMYK and LogLuv pictures, whose size has been set. */
bool samples_read(struct tiff_file *file, struct picture *picture, struct error *error);
