/* OpenCV's AKAZE detector, as the table of the module "features". This is C, and no exception gets
 * through it. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "base/keypoint.h"
#include "base/module.h"

#include <stdint.h>

/* A detector keeps its results until its next use. One thread at a time. */
struct opencv_detector;

struct features_module {
    struct opencv_detector *(*create)(void);
    void (*destroy)(struct opencv_detector *detector);

    /* Detects with OpenCV's default settings, on the calling thread alone. */
    bool (*detect)(struct opencv_detector *detector, const uint8_t *bgra, int width, int height,
                   const struct keypoint **points, int *count);
};

extern MODULE_TABLE const struct features_module camfilter_features;

#ifdef __cplusplus
}
#endif
