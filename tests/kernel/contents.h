/* Pictures that tend to break filters. */
#pragma once

#include "reference/reference.h"

enum { CONTENT_KINDS = 7 };

void contents_fill(struct picture picture, int kind, uint64_t *random);
