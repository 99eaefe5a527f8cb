/* PoCL and NVIDIA's driver stall all queues of a process while they generate machine code. A child
 * process has that done, and leaves the code in the driver's cache. */
#pragma once

#include "app/settings/options.h"

/* Does nothing for other drivers. If the child fails, the build in this process says why. */
void warm_in_child(const struct compute *compute, const struct chain *chain);

/* The child's side. */
bool warm_here(const struct options *options, struct error *error);
