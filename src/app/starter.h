/* --new-kernel. */
#pragma once

#include "app/options.h"

bool starter_write(const struct options *options, struct error *error);
