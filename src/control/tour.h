/* With no display and nothing to write, three filters are timed in turn. */
#pragma once

#include "control/controller.h"

struct tour {
    bool on;
    int stops; /* how many filters have been timed */
};

void tour_begin(struct controller *controller);
/* Call it several times a second. It ends the run after the last filter. */
void tour_advance(struct tour *tour, struct controller *controller);
/* Prints the line of the filter that was running when the run ended. */
void tour_cut_short(struct controller *controller);
