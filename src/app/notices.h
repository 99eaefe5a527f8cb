/* The one line or two at the bottom of the window: what has just happened, or what is amiss. */
#pragma once

#include "app/run.h"

/* Shows the most pressing one. Returns when to call it again at the latest. Main thread. */
double notices_update(struct run *run);

/* Logs the text, and shows it in the window for a few seconds. Any thread. */
void notices_tell(struct run *run, enum log_level level, const char *text);
/* The same as a callback, with the run as its context. */
void notices_relay(void *run, enum log_level level, const char *text);
/* The same for what is no error. */
void notices_announce(struct run *run, const char *text);

/* Only in the window, and briefly: what a key has done. */
void notices_flash(struct run *run, const char *text);
/* Only in the window, after what it says already. */
void notices_hint(struct run *run, const char *text);
