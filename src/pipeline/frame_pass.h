/* One pass of the filter thread's held frame: through the device, and on to those who may have it.
 * pipeline/filtering.h has the table of states. */
#pragma once

#include "pipeline/filtering.h"

enum { REPEAT_SECONDS = 5 };

enum state { RUNNING, BUILDING, FAILED, NO_DEVICE, HIDDEN };

enum occasion {
    NEW_FRAME,
    PAUSED_FRAME, /* the held frame of a paused live run, whose outputs change with the preview */
    OLD_FRAME,    /* the held frame, which the outputs have had */
};

static inline bool is_live(const struct filtering *filtering)
{
    return filtering->params.capture->params.live;
}

static inline struct outcome *outcome_of(const struct filtering *filtering)
{
    return filtering->params.capture->params.outcome;
}

/* Whether frames may go to the outputs. */
static inline bool is_as_requested(enum state state)
{
    return state == RUNNING || state == HIDDEN;
}

/* `filtered` is what the running chain makes of the frame. It fails only if the device does. */
bool frame_pass_run(struct filtering *filtering, enum state state, enum occasion occasion,
                    struct frame_shape filtered, struct error *error);
