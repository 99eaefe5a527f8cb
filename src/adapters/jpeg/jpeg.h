/* The table of the module "jpeg": libjpeg-turbo, for MJPEG frames and JPEG files. */
#pragma once

#include "adapters/picture/format.h"
#include "base/pool.h"

enum jpeg_result {
    JPEG_DECODED,
    JPEG_DAMAGED, /* the error says how, as in "it is cut short" */
    JPEG_FAILED,
};

struct jpeg_module {
    /* This member reads and writes files. It comes first, so that the whole table can be used as a
     * picture_module. */
    struct picture_module file;

    /* Decodes into a frame from `pool`: to the picture's own planes where the device can convert
     * those, or else to BGRA. Missing Huffman tables and stray bytes are no damage. */
    enum jpeg_result (*decode)(const uint8_t *data, size_t bytes, struct pool *pool,
                               struct frame **frame, struct error *error);
};

extern MODULE_TABLE const struct jpeg_module camfilter_jpeg;
