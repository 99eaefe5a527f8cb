/* The camera that a run is on, and the mode that its user has chosen. Main thread. */
#pragma once

#include "adapters/v4l2/mode.h"
#include "adapters/v4l2/node.h"
#include "pipeline/pipeline.h"

/* Starts as zeros. */
struct camera_use {
    struct mode_text mode; /* as in "1280x720 30 mjpeg"; empty unless one is chosen */
    bool changed;          /* by the user, since the owner last cleared it */
    bool switching;        /* the source has yet to give the name of the camera that was chosen */

    /* Finding the path is slow, so it is kept with what it was found for. */
    struct node_link link;
    int link_number;
    char link_name[SOURCE_NAME];
};

/* Reads such a text, whose rate and format may be left out. A format that is not one of ours, such
 * as H264, is left open. */
bool camera_use_parse_mode(const char *text, struct mode *mode, struct error *error);

/* False unless the source is a V4L2 camera that has been found. */
bool camera_use_node(const struct source *source, struct node *node);

/* The camera's name for -i that outlasts a restart. It is empty if there is no camera. */
const char *camera_use_path(struct camera_use *use, const struct pipeline *pipeline);
