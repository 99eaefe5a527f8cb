/* Opens the source while listening for quit signals, since a pipeline or a pipe may take for ever.
 * A signal ends the process: nothing else is open yet. */
#pragma once

#include "base/waiter.h"
#include "control/memory.h"
#include "control/settings/options.h"
#include "source/source.h"

struct source *opener_open(const struct options *options, const struct memory *memory,
                           struct waiter *waiter, struct error *error);
