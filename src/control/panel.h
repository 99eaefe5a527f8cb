/* Starting the control panel, which is the program camfilter-panel beside this one. */
#pragma once

#include "base/error.h"

/* Fails, with the remedy, unless the panel is installed and has a display. */
bool panel_check(struct error *error);

/* Opens the panel for the run that listens at `socket`, and does not wait for it. */
bool panel_start(const char *socket, struct error *error);

/* Turns this process into the panel, which finds or starts a run if `socket` is NULL. It returns
 * only after a failure. */
bool panel_become(const char *socket, struct error *error);
