/* The table of the module "jpeg": libjpeg-turbo, for MJPEG frames and JPEG files. */
#pragma once

#include "base/buffer.h"
#include "base/module.h"
#include "base/pool.h"

enum jpeg_result {
    JPEG_DECODED,
    JPEG_DAMAGED, /* the error says how, as in "it is cut short" */
    JPEG_FAILED,
};

struct jpeg_module {
    /* Decodes into a frame from `pool`: to the picture's own planes where the device can convert
     * those, or else to BGRA. Missing Huffman tables and stray bytes are no damage. */
    enum jpeg_result (*decode)(const uint8_t *data, size_t bytes, struct pool *pool,
                               struct frame **frame, struct error *error);

    /* A picture file to the BGRA that OpenCV gives, whatever its size and sampling; and back. */
    bool (*decompress)(const struct buffer *file, struct buffer *pixels, struct frame_shape *shape,
                       bool *gray, struct error *error);
    bool (*compress)(const struct frame *frame, bool gray, struct buffer *file,
                     struct error *error);
};

extern MODULE_TABLE const struct jpeg_module camfilter_jpeg;
