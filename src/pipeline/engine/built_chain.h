/* A chain with its kernels and their memory, ready to run on one device. */
#pragma once

#include "filter/chain.h"

enum { STEP_FILTER = ANALYSES, STEP_PARTS };

/* One filter of a chain, which is the last part. Before it stand the analyses of its input, by
 * their kind; those that it does not need, or that an earlier step provides, have no type. */
struct step {
    struct filter parts[STEP_PARTS];
    struct filter pass; /* with members, it runs in place of this filter and the next ones */
    /* For a user's kernel on transparent pictures: whether it carries colours to other pixels. */
    struct dimensions tested_size;
    bool spreads;
};

struct built_chain {
    struct chain chain;
    struct chain_text text, title;
    struct step steps[CHAIN_CAPACITY];
    bool lacks_passes; /* some filters run alone, until their pass is built */
    long segment;      /* of the last frame that went through it */
};

/* What a part of the step at this index runs. It has no type if there is no such part. */
struct filter_spec step_part(const struct chain *chain, int index, int part);

/* How many filters run when this step does. */
static inline int step_length(const struct step *step)
{
    return step->pass.member_count ? step->pass.member_count : 1;
}

/* Builds all parts, without a builder's store of programs. */
bool step_open(struct step *step, const struct filter_spec *spec, bool general,
               const struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. */
void step_close(struct step *step);

/* Enqueues the analyses that the context does not have yet, and then the filter. */
bool step_enqueue(struct step *step, struct frame_context *frame, struct error *error);

/* Its steps are left to be opened. */
struct built_chain *built_chain_create(const struct chain *chain, struct error *error);
/* filter_prepare() for the pass of `length` steps from `index` on. */
bool built_chain_prepare_pass(struct built_chain *built, int index, int length,
                              const struct compute *compute, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void built_chain_free(struct built_chain **built);

/* Moves the memory of each filter that stays, such as what a denoiser has learnt. */
void built_chain_inherit(struct built_chain *built, struct built_chain *former);
