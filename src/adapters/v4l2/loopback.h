/* Writing to a node of the v4l2loopback driver. */
#pragma once

#include "adapters/v4l2/node.h"
#include "base/pixel_format.h"

#define LOOPBACK_MODPROBE                                                                          \
    "sudo modprobe v4l2loopback exclusive_caps=1 video_nr=10 card_label=camfilter"
#define LOOPBACK_RELOAD "`sudo modprobe -r v4l2loopback && " LOOPBACK_MODPROBE "`"

/* Becomes the node's only writer, or gives -1. Frames go to the descriptor with one write() each.
 *
 * It asks for YUYV of the size in `shape`, and sets `shape` to what it gets: while a reader holds
 * the node, that is what the last writer left. */
int loopback_open(const struct node *node, struct frame_shape *shape, double rate,
                  struct error *error);

/* Tells whether the node, while it is written, looks like a camera and nothing else, as Chromium
 * demands. */
bool loopback_is_exclusive(int descriptor);

enum loopback_state {
    LOOPBACK_READY,
    LOOPBACK_NOT_EXCLUSIVE, /* it works, but not in Chromium */
    LOOPBACK_BUSY,          /* another program writes it */
    LOOPBACK_STUCK,         /* the driver has to be reloaded */
    LOOPBACK_LOCKED,        /* it cannot be opened */
    LOOPBACK_NOT_LOADED,
    LOOPBACK_NOT_INSTALLED,
};

/* Looks for a node to write, and disturbs none. Unless it is ready, `error` has the cause and the
 * command that mends it. In the last two states there is no node. */
enum loopback_state loopback_survey(struct node *node, struct error *error);
