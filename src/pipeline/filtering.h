/* The filter thread: it takes each frame through the device, and then to the preview, the recorder
 * and the outputs. What it does with a frame depends on the state of the chain alone:
 *
 *   state      preview         recorder, outputs   virtual cameras
 *   RUNNING    the new frame   the new frame       the new frame
 *   BUILDING   the old chain   nothing             their last frame, for five seconds
 *   FAILED     the old chain   nothing             the placeholder
 *   NO_DEVICE  nothing         nothing             their last frame, for five seconds
 *   HIDDEN     the placeholder, for all of them
 *
 * A last frame that shows the room is not repeated once a chain that hides it has been asked for.
 * A conversion waits until the state is RUNNING, so that it loses no frame. */
#pragma once

#include "pipeline/capture.h"
#include "pipeline/engine/engines.h"
#include "pipeline/preview.h"
#include "pipeline/recorder.h"
#include "pipeline/timing/report.h"

struct filtering_params {
    struct capture *capture;
    struct engines *engines;
    struct delivery *delivery;
    struct preview *preview;
    struct recorder *recorder;
    struct report *report;
    struct frame_shape tags; /* a matrix and a range that override the source's */
    double seconds;          /* to stop after, in a live run; 0 for no limit */
};

struct filtering {
    struct filtering_params params;
    struct thread thread;

    /* Set by the owner, who then calls filtering_refresh(). */
    atomic_bool previewing, split, hidden;
    atomic_bool room_is_unwanted; /* in a live run, the chain that was last asked for hides it */
    atomic_bool outdated;         /* the held frame would look different now */
    _Atomic double busy_since;    /* when the device got the frame that it has; 0 for none */

    /* The thread's own. */
    struct engine *engine;
    struct built_chain *chains[SIDES], *empty_chain;
    struct frame *held; /* the last input */
    double held_since;
    struct frame *result, *snapshot; /* of that, in BGRA, if the recorder may have them */
    bool outputs_behind;             /* they have had no frame since the last change */
    bool outputs_show_room;          /* in their last frame */
    double repeat_until;             /* the virtual cameras' last frames are too old after this */
    uint8_t *placeholder;
    struct frame_shape placeholder_shape;
    const char *skipped; /* the file of the frame before, if that was skipped */
    long next_sequence;
};

/* Takes one whose `params` are set. The thread lets go of the outcome when it ends. */
bool filtering_start(struct filtering *filtering, struct error *error);
/* The thread must have ended. Accepts one that never started. */
void filtering_destroy(struct filtering *filtering);

/* Says that a chain, the device or a switch has changed. Unless a new frame comes at once, the last
 * one is filtered again. Any thread. */
void filtering_refresh(struct filtering *filtering);
/* Says that the pause has changed, or that the recorder needs frames. */
void filtering_wake(struct filtering *filtering);
/* Has the capture thread, this one and the outputs end. Any thread. */
void filtering_close(struct filtering *filtering);
