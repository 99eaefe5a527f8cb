/* For filters that only take each pixel from another place. */
#pragma once

#include "filter/filter.h"

/* The steps through the source are 1 or -1. */
bool move_write_source(struct filter *filter, const struct compute *compute, int step_across,
                       int step_down, FILE *source);

/* The first pixel comes from (left, top). */
bool move_enqueue(const struct filter *filter, const struct frame_context *frame, int left, int top,
                  struct error *error);
