/* Opening a camera's node in the best mode that it really delivers. */
#pragma once

#include "adapters/v4l2/mode.h"
#include "adapters/v4l2/node.h"
#include "source/camera/grabber.h"

struct connection_params {
    const struct node *node;
    int descriptor; /* on that node */
    struct mode wish;
    bool needs_libcamera;
    bool insist; /* a wish that cannot be met fails, instead of giving the default */
};

/* Opens the grabber, and says which mode it got. The camera starts, and its light comes on, with
 * the first read. With no grabber, it only says which mode it would try.
 *
 * SOURCE_FRAME is success, and SOURCE_AWAY a failure that may pass. */
enum source_result connection_open(const struct connection_params *params, struct grabber *grabber,
                                   struct mode *mode, struct error *error);
