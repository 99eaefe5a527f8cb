/* The kinds of analysis that filters can ask for. Each is built and run like a filter, but has no
 * target: it leaves its result in its first buffer. */
#pragma once

#include "filter/filter.h"

extern const struct filter_type analysis_extremes, analysis_people, analysis_mask;

static const struct filter_type *const analysis_types[ANALYSES] = {
    [ANALYSIS_EXTREMES] = &analysis_extremes,
    [ANALYSIS_PEOPLE] = &analysis_people,
    [ANALYSIS_MASK] = &analysis_mask,
};
