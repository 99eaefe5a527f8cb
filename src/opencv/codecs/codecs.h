/* OpenCV's picture codecs, as the table of the module "codecs". They are apart from its capture
 * code, which takes twice as long to load. This is C, and no exception gets through it. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "base/module.h"

#include <stdint.h>

/* Keeps its results until its next use. One thread at a time. */
struct opencv_codec;

struct opencv_decoded {
    uint8_t *data; /* BGRA rows without padding */
    int width, height;
    bool gray, deep; /* the file has one channel; more than 8 bits in each */
};

struct opencv_encoding {
    const char *extension;
    const uint8_t *bgra;
    int width, height;
    int channels; /* to write: 1, 3 or 4 */
};

struct codecs_module {
    struct opencv_codec *(*create)(void);
    void (*destroy)(struct opencv_codec *codec);

    bool (*decode)(struct opencv_codec *codec, const uint8_t *file, size_t bytes,
                   struct opencv_decoded *decoded);
    /* The file, without loss; NULL on failure. */
    const uint8_t *(*encode)(struct opencv_codec *codec, const struct opencv_encoding *encoding,
                             size_t *bytes);
};

extern MODULE_TABLE const struct codecs_module camfilter_codecs;

#ifdef __cplusplus
}
#endif
