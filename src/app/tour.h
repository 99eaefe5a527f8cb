/* What runs with no display and nothing to write: three filters for a second each. */
#pragma once

#include "app/run.h"

void tour_begin(struct run *run);
/* Call it often. Prints a filter's latency when its time is up, and goes on or ends the run. */
void tour_advance(struct run *run);
/* For a source that ended early: prints what there is. */
void tour_cut_short(struct run *run);
