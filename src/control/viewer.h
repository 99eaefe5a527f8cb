/* The run's window: its frames, its title and what its overlay says. Main thread. */
#pragma once

#include "control/destinations.h"
#include "control/keypoints.h"
#include "control/settings/options.h"
#include "control/split_labels.h"
#include "pipeline/pipeline.h"

/* Starts as zeros but for the first four members. */
struct viewer {
    const struct options *options;
    struct pipeline *pipeline;
    const struct destinations *destinations;
    struct window_params callbacks; /* only the functions and their context */

    struct window *window; /* NULL if there is none */
    bool is_visitor;       /* it was opened on a run that had none, which outlasts it */
    bool display_lost;     /* no window can be opened or closed any more */
    struct keypoints keypoints;
    struct split_labels labels;
    struct notice hint;
    double hinted_notice; /* the `until` of the notice that the hint has joined */
    char title[TEXT_BOX_BYTES];
    bool shown;     /* the first frame has been */
    double hud_set; /* when it last was */
    bool hud_idle;  /* it says that no frames come */
};

/* Call display_check() first. `picture` is the filtered picture, as far as that is known. */
bool viewer_open(struct viewer *viewer, struct frame_shape picture, struct error *error);
/* Stops the frames to the window, and lets go of those that it has. These two accept a viewer with
 * no window. */
void viewer_release(struct viewer *viewer);
/* The pipeline's frames must have been freed, unless the window is a visitor. */
void viewer_close(struct viewer *viewer);
/* Call it when display_guard() has failed. */
void viewer_note_loss(struct viewer *viewer);

/* Saves the camera and the size for the next time. Accepts a viewer with no window. */
void viewer_remember(const struct viewer *viewer);

/* Draws the newest frame, if there is one. */
void viewer_draw(struct viewer *viewer);

/* One turn of the main loop: draws, and handles events. Returns when to call it again at the
 * latest. */
double viewer_serve(struct viewer *viewer);
