/* What a video node is good for. */
#pragma once

#include "adapters/v4l2/node.h"

enum node_kind {
    NODE_CAMERA,    /* it gives pictures now */
    NODE_INFRARED,  /* it does too, but for face recognition or depth */
    NODE_LIBCAMERA, /* part of a camera that libcamera has to set up, as on Intel's IPU */
    NODE_METADATA,  /* a camera's second node */
    NODE_OTHER,     /* a codec, an output, or a loopback node with no writer */
    NODE_LOCKED,    /* it cannot be opened */
};

enum node_kind node_kind(const struct node *node);
