/* The commands that widgets send. A refusal is shown to the user, and the widget then returns to
 * what the run has. Nothing is sent while the widgets are being brought up to date. */
#pragma once

#include "panel/run/run.h"

void command_send(struct run *run, void *widget, const char *const *words);

/* For sliders. It sends one command at a time and at most 20 a second, and always the last. */
void command_send_latest(struct run *run, void *widget, const char *const *words);

/* `start` and then `value`, which a chain reads back as it is. For g_free(). */
char *command_with_value(const char *start, const char *value);
