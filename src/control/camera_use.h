/* The camera that a run is on, and the mode that its user has chosen. Main thread. */
#pragma once

#include "adapters/v4l2/mode.h"
#include "adapters/v4l2/node.h"
#include "source/source.h"

/* Starts as zeros. */
struct camera_use {
    struct mode_text mode; /* as in "1280x720 30 mjpeg"; empty unless one is chosen */
    bool changed;          /* by the user, since the owner last cleared it */

    /* Finding a node's stable path is slow, so it is kept with the node that it was found for. */
    struct node node;
    struct node_link link;
};

/* Reads such a text, whose rate and format may be left out. A format that is not one of ours, such
 * as H264, is left open. */
bool camera_use_parse_mode(const char *text, struct mode *mode, struct error *error);

/* False unless the source is a V4L2 camera that has been found. */
bool camera_use_node(const struct source *source, struct node *node);

/* The camera that was last chosen, also while it rests, with a text for -i that outlasts a restart.
 * Both are empty if there is none. */
struct source_choice camera_use_choice(struct camera_use *use, struct source *source);
