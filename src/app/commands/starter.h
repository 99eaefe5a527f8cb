/* --new-kernel. */
#pragma once

#include "app/settings/options.h"

bool starter_write(const struct options *options, struct error *error);
