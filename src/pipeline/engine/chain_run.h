/* A branch's chain on one frame: its analyses, its filters, and the passes that they share. */
#pragma once

#include "pipeline/engine/transit.h"

/* Takes the transit's current picture through the chain. */
bool chain_run_enqueue(struct transit *transit, struct branch *branch, struct error *error);

/* Call it once the queue has finished, also after a failure. An analysis counts for the first
 * filter that needs it, and a pass for all its members in equal parts. */
void chain_run_take_times(struct branch *branch, struct stage_times *times);
