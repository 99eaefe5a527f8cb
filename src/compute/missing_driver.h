/* AMD and Intel GPUs that the machine has, but that no usable OpenCL device stands for. */
#pragma once

#include "compute/device.h"

/* Mesa's Rusticl offers a GPU only if RUSTICL_ENABLE names its driver. That variable replaces the
 * distribution's own list, so the last two, which distributions enable, are named as well. */
#define RUSTICL_DRIVERS "radeonsi,iris,asahi,freedreno"

/* Returns true if there is such a GPU, and then `advice` has the cause and the command that mends
 * it. An empty RUSTICL_ENABLE says that the user wants none. `list` may be empty. `root` precedes
 * /sys, /dev and /etc, and is "" except in tests. */
bool missing_driver_find(const struct device_list *list, const char *root, struct error *advice);
