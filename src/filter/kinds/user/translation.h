/* From a user's file to a program, and from the compiler's messages back to the file. */
#pragma once

#include "filter/filter.h"

/* A filter type's `write_source` and `reword`. */
bool translation_write(struct filter *filter, const struct compute *compute, FILE *source);
void translation_reword(const struct filter_spec *spec, struct error *error);
