/* The run's window: its frames, its title and what its overlay says. Main thread. */
#pragma once

#include "app/run.h"

bool viewer_open(struct run *run, struct error *error);
/* Saves the camera and the size for the next time. Accepts a run with no window. */
void viewer_remember(const struct run *run);
/* The stream and the album must have been destroyed. Accepts a run with no window. */
void viewer_close(struct run *run);

/* Draws the newest frame, if there is one. */
void viewer_draw(struct run *run);

/* One turn of the main loop: draws, and handles events. Brings `deadline` forward to when it wants
 * the next, and returns the descriptor to wait on until then. */
int viewer_serve(struct run *run, double *deadline);
