/* A TIFF file in memory, opened with libtiff, whose complaints are kept instead of printed. */
#pragma once

#include "base/buffer.h"

#include <tiffio.h>

struct tiff_file {
    TIFF *tiff;
    struct buffer contents;
    size_t position;
    char complaint[200];    /* the first error, or warning of lost pixels; empty if none */
    bool undeclared_extras; /* it has more samples a pixel than it explains */
    bool unlisted_blocks;   /* its list of strips or tiles is too short */
};

/* `mode` is "r" or "w". Writing can fill the capacity of `contents`. Closed by TIFFClose(). */
bool tiff_file_open(struct tiff_file *file, struct buffer contents, const char *mode);

/* The file's PhotometricInterpretation, or what is usual for its samples if it has none. */
int tiff_file_photometric(const struct tiff_file *file);
/* Gives the value of a 16-bit tag, or its default if the file lacks it. */
int tiff_file_short(const struct tiff_file *file, uint32_t tag);
