/* Writing to a node of the v4l2loopback driver. */
#pragma once

#include "base/pixel_format.h"
#include "v4l2/node.h"

/* Becomes the node's only writer, or gives -1. Frames go to the descriptor with one write() each.
 *
 * It asks for YUYV of the size in `shape`, and sets `shape` to what it gets: while a reader holds
 * the node, that is what the last writer left. */
int loopback_open(const struct node *node, struct frame_shape *shape, double rate,
                  struct error *error);

/* Whether the node, being written, looks like a camera and nothing else, as Chromium demands. */
bool loopback_is_exclusive(int descriptor);
