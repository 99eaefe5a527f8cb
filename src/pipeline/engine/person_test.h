/* Whether the person analyses work on a device. */
#pragma once

#include "compute/compute.h"

/* Looks for people in a blank wall, and fails if that cannot be done or if any are found. */
bool person_test_run(const struct compute_params *params, struct error *error);
