/* What the filters of a chain can share: analyses, and passes over the frame. */
#pragma once

#include "filter/chain.h"

/* The index of the filter whose input is analysed for the one at `index`. People are looked for
 * once in each run of filters that move no pixels: at its start, where no filter has spoilt the
 * picture yet, but after a leading denoise. */
int chain_analysed_place(const struct chain *chain, int index, enum analysis kind);

/* Whether the filter at `index` is the first to need that analysis of its picture. */
bool chain_owns_analysis(const struct chain *chain, int index, enum analysis kind);

/* If the result of the filter at `index` is analysed for a mask, outside of which a later filter
 * hides everything, this gives the index of the filter that owns that mask. Otherwise it is -1. */
int chain_room_hider(const struct chain *chain, int index);

/* Whether an analysis of the input at a place in one chain is good for a place in another. */
bool chain_analyses_agree(const struct chain *a, int place_in_a, const struct chain *b,
                          int place_in_b, enum analysis kind);

/* Whether the same types of filter move pixels before these two places, so that what an analysis
 * remembers at one still holds at the other. */
bool chain_moves_alike(const struct chain *a, int place_in_a, const struct chain *b,
                       int place_in_b);

/* How many filters from `index` on can share one pass; at least 1. */
int chain_pass_length(const struct chain *chain, int index);
