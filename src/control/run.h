/* A run from its start to its end: opening the source, the outputs and the window, the main loop,
 * and finishing all files. */
#pragma once

#include "control/settings/options.h"

/* If a thread is stuck at the end, in a driver or on a pipe, this ends the process. */
enum exit_status run_main(const struct options *options);
