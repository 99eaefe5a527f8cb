/* camfilter --check: what stands between the user and a call, and how to mend it. */
#pragma once

#include "control/settings/options.h"

/* Reads the configuration file itself, since a broken one is a finding. Fails only if it cannot
 * print. Call it before any thread starts. */
bool check_print(struct options *options, bool *call_possible, struct error *error);
