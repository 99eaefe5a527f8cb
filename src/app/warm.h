/* PoCL generates machine code at a kernel's first launch, and stalls all queues of the process
 * while it does. A child process takes that launch, and leaves the code in PoCL's cache. */
#pragma once

#include "app/options.h"

/* Does nothing for other drivers. If the child fails, the build in this process says why. */
void warm_in_child(const struct compute *compute, const struct chain *chain);

/* The child's side. */
bool warm_here(const struct options *options, struct error *error);
