/* Owns the chains that come up during a run. Other threads may hold copies of any of them, so
 * their kernels stay until the end; one that is kept already is not kept twice. */
#pragma once

#include "filter/chain.h"

/* NULL is the empty list. */
struct kept_chains;

/* Takes over the kernels of a parsed chain, also on failure, and leaves a copy in its place. */
bool kept_chains_adopt(struct kept_chains **list, struct chain *chain, struct error *error);
void kept_chains_free(struct kept_chains **list);
