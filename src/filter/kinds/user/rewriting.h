/* Writes a user's code as the compiler gets it. Everything stays on its line.
 *
 * Parameters become constants. In a general program they become variables instead: every function
 * gets the table of values as its first argument, and begins by naming them. That does not compile
 * where the code needs a constant, as for the size of an array. */
#pragma once

#include "filter/filter.h"

void rewriting_write(const struct filter_spec *spec, bool general, FILE *source);
