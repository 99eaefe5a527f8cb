/* What freeglut does not tell about the window system. */
#pragma once

#include "base/error.h"

/* Whether a window can be opened. glutInit() would end the process instead of saying no. */
bool display_check(struct error *error);

/* These need an open window. */
int display_descriptor(void);
/* Events that were already read from the descriptor do not make it readable. */
bool display_has_events(void);
