/* Hands each filtered frame to the outputs, in the shape that each wants. The filter thread's, but
 * for starting and stopping. */
#pragma once

#include "app/frames/output.h"
#include "app/settings/options.h"

struct delivery_params {
    struct sink *const *sinks;
    int sink_count;
    bool live, preview;
    long frames; /* that each output is to get; 0 for no limit */
    struct outcome *outcome;
};

struct delivery {
    struct delivery_params params;
    struct output outputs[OPTIONS_MAX_OUTPUTS];
    int output_count;
    long handed[OPTIONS_MAX_OUTPUTS];
    struct frame *frozen[OPTIONS_MAX_OUTPUTS]; /* each virtual camera's last frame */

    struct frame_shape shapes[OPTIONS_MAX_OUTPUTS + 1]; /* each output's, then the preview's */
    int shape_count;

    atomic_long delivered;
    long undelivered; /* since the owner last cleared it */
    bool unwanted;    /* nothing takes frames any more */
};

/* After a failure too, it has to be stopped and destroyed. */
bool delivery_start(struct delivery *delivery, const struct delivery_params *params,
                    struct error *error);
/* Lets the outputs' threads end, once they have written what they have. */
void delivery_close(struct delivery *delivery);
/* Waits for all writes to disk. False if another output is still blocked at `deadline`. */
bool delivery_join(struct delivery *delivery, double deadline);
void delivery_destroy(struct delivery *delivery);

/* One result for each shape. */
void delivery_hand_out(struct delivery *delivery, struct frame *const *results);
/* Counts a frame that outputs may not have, since it skipped a filter. */
void delivery_withhold(struct delivery *delivery);

/* Gives virtual cameras their last frame again, without which they would show the placeholder.
 * False if there is none. */
bool delivery_repeat(struct delivery *delivery);
/* Forgets those frames, as the chain that they went through is no longer the one asked for. */
void delivery_thaw(struct delivery *delivery);
