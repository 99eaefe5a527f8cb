/* What the window says about the source: its name in the title, and a notice while it is away. */
#pragma once

#include "app/run.h"

/* Call it on each turn of the main loop. Returns when to call it again at the latest. */
double notices_update(struct run *run);

/* Logs the text, and shows it in the window for a few seconds. Any thread. */
void notices_tell(struct run *run, enum log_level level, const char *text);
/* The same for what is no error. */
void notices_announce(struct run *run, const char *text);
