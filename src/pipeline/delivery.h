/* Hands each filtered frame to the outputs, in the shape that each wants. The filter thread calls
 * all functions but those that start and stop it. */
#pragma once

#include "base/outcome.h"
#include "pipeline/output.h"

enum { DELIVERY_MAX_OUTPUTS = 8 };

struct delivery_params {
    struct sink *const *sinks;
    const char *const *names; /* of the sinks */
    int sink_count;
    bool live;
    bool outlasts_failures; /* the run goes on when all its outputs have failed */
    long frames;            /* that each output is to get; 0 for no limit */
    struct outcome *outcome;
};

struct delivery {
    struct delivery_params params;
    struct output outputs[DELIVERY_MAX_OUTPUTS];
    atomic_int started; /* of those */

    pthread_mutex_t lock;
    struct frame_shape new_shapes[DELIVERY_MAX_OUTPUTS]; /* guarded by `lock`; zeros if none */

    /* The outputs as the filter thread has them for the current frame. */
    struct frame_shape shapes[DELIVERY_MAX_OUTPUTS];
    long handed[DELIVERY_MAX_OUTPUTS];
    int count;

    struct frame *last_frames[DELIVERY_MAX_OUTPUTS]; /* of the virtual cameras */
    atomic_long delivered;
    long undelivered; /* since the owner last cleared it */
    bool unwanted;    /* nothing takes frames any more */
    bool told_of_flattening;
};

/* After a failure too, it has to be closed, joined and destroyed. */
bool delivery_start(struct delivery *delivery, const struct delivery_params *params,
                    struct error *error);
/* These two are for the main thread of a live run, and count from delivery_take_changes() on. The
 * added output does not keep the run going. Until then, an output may get its former shape. */
bool delivery_add(struct delivery *delivery, struct sink *sink, struct error *error);
void delivery_set_shape(struct delivery *delivery, int index, struct frame_shape shape);
/* Call it between two frames. */
void delivery_take_changes(struct delivery *delivery);

/* Lets the outputs' threads end, once they have written what they have. */
void delivery_close(struct delivery *delivery);
/* Waits for all writes to disk. False if another output is still blocked at `deadline`. */
bool delivery_join(struct delivery *delivery, double deadline);
void delivery_destroy(struct delivery *delivery);

/* Takes one result for each shape. `transparent` is whether their input was. */
void delivery_hand_out(struct delivery *delivery, struct frame *const *results, bool transparent);
/* Counts a frame that outputs may not have, since it skipped a filter. */
void delivery_withhold(struct delivery *delivery);

/* Gives virtual cameras their last frame again, without which they would show the placeholder. */
void delivery_repeat(struct delivery *delivery);
void delivery_forget_last_frames(struct delivery *delivery);
