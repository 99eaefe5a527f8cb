/* Starts a run for calls, which goes on after the panel has closed. */
#pragma once

#include "panel/run/run.h"

/* It does nothing while there is a run, or one is starting. */
void launcher_start(struct run *run);
