/* The changes that keys and commands make to a chain. All but the last two are for views. */
#pragma once

#include "filter/chain.h"

/* Whether `name` means the filter at this index. It may be the filter's name, its place counted
 * from 1, or the name of its file with or without the extension. */
bool chain_is_named(const struct chain *chain, int index, const char *name);
/* The index of the last filter that has this name, or -1. */
int chain_find_last(const struct chain *chain, const char *name);

bool chain_insert(struct chain *chain, int index, const struct chain *added, struct error *error);
void chain_remove(struct chain *chain, int index);

/* Makes a filter larger (+1) or smaller (-1). False at its limit, or if it has no such value. */
bool chain_step_filter(struct filter_spec *spec, int direction);

/* The filters that decide what others can see, or with `scene` false the rest. */
struct chain chain_part(const struct chain *chain, bool scene);

/* Applies a text such as "gaussian.sigma=2". A refused one changes nothing. */
bool chain_set(struct chain *chain, const char *assignment, const char *folder,
               struct error *error);

/* Replaces every earlier version of the file. */
void chain_renew(struct chain *chain, struct resource *file);
