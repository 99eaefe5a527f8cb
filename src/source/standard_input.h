/* What the sources on standard input share. */
#pragma once

#include "source/source.h"

/* Fails if standard input is a terminal. */
bool standard_input_check(struct error *error);
/* Allocates `bytes` of zeros that begin with a source, and fills in all but its functions. */
struct source *standard_input_create_source(const struct source_params *params, size_t bytes,
                                            struct error *error);
