/* One frame's way through the device, as the processor's files share it: the picture so far, and
 * the working surfaces between its steps. */
#pragma once

#include "compute/pinned.h"
#include "pipeline/engine/processor.h"

struct picture_state {
    struct surface surface;
    enum alpha_form form;
    bool is_cleared; /* it is known to be black wherever it is fully transparent */
};

/* One job's part of a transit. */
struct branch {
    struct processor_job *job;
    struct frame_shape filtered; /* the size, pixel aspect and transparency after the chain */
    struct frame *outputs[PROCESSOR_MAX_RESULTS]; /* the results that the device has to fill */
    int output_count;
    cl_mem analyses[CHAIN_CAPACITY][ANALYSES]; /* of each filter's input */
    /* A pass is timed at its first member. */
    struct span parts[CHAIN_CAPACITY][STEP_PARTS], passes[CHAIN_CAPACITY], download;
};

struct transit {
    struct processor *processor;
    struct queue *queue;
    struct frame *input;
    struct branch branches[SIDES];
    struct span upload;

    struct picture_state uploaded, current;
    bool uploaded_is_needed;       /* by a branch that is still to come */
    bool used[PROCESSOR_SURFACES]; /* of the working surfaces */
};

static inline struct surface surface_over(const struct frame *frame)
{
    return (struct surface){frame->storage, frame->shape.width, frame->shape.height};
}

/* Whether kernels work on such frames themselves, so that nothing is transferred. */
static inline bool is_in_place(const struct transit *transit, enum pixel_format format)
{
    return compute_works_in_place(transit->queue->compute, format);
}

static inline bool is_direct(const struct transit *transit, const struct frame *frame)
{
    return frame->shape.format == PIXEL_BGRA && is_in_place(transit, PIXEL_BGRA);
}

int branch_shown_width(const struct branch *branch, const struct frame *output);
bool branch_needs_fitting(const struct branch *branch, const struct frame *output);

/* Whether the picture holds its colours as a result in this shape has to. */
bool picture_suits(const struct picture_state *picture, struct frame_shape shape);

/* Replaces `surface`, which the next command reads, by a working surface for it to write. */
bool transit_next_surface(struct transit *transit, struct frame_shape shape,
                          struct surface *surface, struct error *error);
/* The same, but the last step of a branch writes straight into a result that can take it.
 * `picture` has the form that the step will give it. */
bool transit_next_target(struct transit *transit, const struct branch *branch,
                         struct frame_shape shape, bool last, struct picture_state *picture,
                         struct error *error);

/* An opaque picture stays as it is, and so does one that has this form and is cleared. Any other is
 * written to `target`, or with NULL to a working surface. */
bool transit_change_form(struct transit *transit, struct picture_state *picture,
                         enum alpha_form form, const struct frame *target, struct error *error);
