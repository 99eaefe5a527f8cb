/* The desktop entry that starts a run for calls at login, where there is no service. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool autostart_is_on(void);
bool autostart_set(bool on, GError **error);
