/* The texts of --control, put into effect. */
#pragma once

#include "base/error.h"

enum { SETTINGS_CAPACITY = 64 };

/* Each setting is NAME=VALUE, and the list ends with NULL. Their order does not matter. None is
 * made unless all names and values are valid. */
bool settings_apply(int descriptor, const char *const *settings, struct error *error);
