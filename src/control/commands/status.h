/* The state of a run as JSON, for the command `status` and for events. */
#pragma once

#include "control/controller.h"

#include <cJSON.h>

/* NULL without memory. */
cJSON *status_describe(struct controller *controller);
/* Adds the timing and what filters have measured. Those change with every frame, so events leave
 * them out. */
void status_add_figures(cJSON *status, struct controller *controller);

/* Adds a text from a user or a driver as valid UTF-8 and without passwords, or null if it is empty.
 */
void status_add_text(cJSON *object, const char *name, const char *text);
