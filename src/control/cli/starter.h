/* --new-kernel. */
#pragma once

#include "control/settings/options.h"

bool starter_write(const struct options *options, struct error *error);
