/* Opens the kind of source that the text of --input names. */
#pragma once

#include "source/source.h"

struct source *source_open(const struct source_params *params, struct error *error);

/* Tells whether source_open() would take this text of --input, which may be NULL, for a camera. */
bool source_is_camera(const char *name, bool wait);
