/* Tells cameras for face recognition or depth from colour ones, which no driver does. */
#pragma once

#include "adapters/v4l2/mode.h"

/* With an empty list, the name alone decides. */
bool infrared_is_likely(const char *name, const struct mode_list *modes);
