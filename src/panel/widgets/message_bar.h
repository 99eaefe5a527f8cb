/* A line that floats at the bottom of the window, to say what has just happened. */
#pragma once

#include "panel/widgets/layout.h"

GtkWidget *message_bar_new(void);

/* News goes by itself after a few seconds. An error stays longer. */
void message_bar_say(void *widget, const char *text, bool is_error);
