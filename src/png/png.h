/* The table of the module "png". With ISA-L's deflate it is several times as fast as libpng, and it
 * spares the tenth of a second that OpenCV's codecs take to load. */
#pragma once

#include "base/buffer.h"
#include "base/frame.h"
#include "base/module.h"

struct png_module {
    /* To BGRA, for a file that picture_header_read() has accepted. False if it is damaged, or not
     * of the usual sort: 8 bits a sample, with no palette, transparent colour or interlacing. */
    bool (*decompress)(const struct buffer *file, struct buffer *pixels, bool *gray);
    /* `channels` is 1, 3 or 4. */
    bool (*compress)(const struct frame *frame, int channels, struct buffer *file,
                     struct error *error);
};

extern MODULE_TABLE const struct png_module camfilter_png;
