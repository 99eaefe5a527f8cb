/* What a picture file says of itself. OpenCV tells none of it before it has allocated the pixels,
 * and little of it afterwards. */
#pragma once

#include "base/buffer.h"
#include "base/orientation.h"

enum picture_kind { PICTURE_PNG, PICTURE_JPEG, PICTURE_WEBP, PICTURE_TIFF, PICTURE_BMP };

struct picture_header {
    enum picture_kind kind;
    int width, height;              /* 0 if the file ends before them */
    struct orientation orientation; /* what is left to do after decoding */
    bool cut_short;
    bool more;          /* there are further pages or frames */
    bool premultiplied; /* decoding 8 bits gives colours that are multiplied by their alpha */
};

/* False if it is none of the kinds. `profile` is NULL, or as in profile.h. */
bool picture_header_read(const struct buffer *file, struct buffer *profile,
                         struct picture_header *header);
