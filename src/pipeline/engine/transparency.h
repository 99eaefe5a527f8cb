/* The extra steps for a picture that is transparent. The kernels are built when they
 * are first used. One thread. */
#pragma once

#include "filter/filter.h"

enum { TRANSPARENCY_PROBES = 4 };

/* How a picture holds its colours. */
enum alpha_form {
    FORM_OPAQUE,        /* its fourth channel means nothing, or it has been flattened over black */
    FORM_STRAIGHT,      /* as files have them */
    FORM_PREMULTIPLIED, /* times alpha, so that neighbours can be averaged */
};

/* Its kernels, as a filter that flattens a picture, so that they can be built ahead like any. */
extern const struct filter_type transparency_program;

/* Starts as zeros. */
struct transparency {
    struct filter program;
    struct surface probe, responses[TRANSPARENCY_PROBES];
};

void transparency_close(struct transparency *transparency);

/* Enqueues the change from one form to another, or to the same. Pixels that are fully transparent
 * always come out black, so that what was erased in a picture cannot reappear. */
bool transparency_convert(struct transparency *transparency, struct queue *queue,
                          const struct surface *from, enum alpha_form from_form,
                          const struct surface *to, enum alpha_form to_form, struct error *error);

/* Finds out whether a filter carries colours from one pixel to another, by running it on random
 * black and white of this size. It waits for the queue. */
bool transparency_test_spreading(struct transparency *transparency, struct filter *filter,
                                 const struct frame_context *frame, bool *spreads,
                                 struct error *error);

/* Enqueues a filter with ALPHA_IGNORED on a premultiplied picture, so that it moves and blurs alpha
 * as it does the colours. That takes four runs of the filter, which must keep no memory. */
bool transparency_filter(struct transparency *transparency, struct filter *filter,
                         const struct frame_context *frame, struct error *error);
