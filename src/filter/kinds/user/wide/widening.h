/* Rewrites a user's per-pixel function to work on a vector of neighbouring pixels, with the same
 * results. PoCL cannot do that itself, since its vectoriser takes no code with a float3 in it. */
#pragma once

#include "filter/filter.h"

/* The definition of camfilter_wide() for kernels/user_wide.cl, in memory for free(). It is NULL if
 * the file needs more of the language than docs/kernels.md lists, or has a mistake. */
char *widening_make(const struct filter_spec *spec, bool general, int lanes);
