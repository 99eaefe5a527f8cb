/* Whether the display's OpenGL is good enough for the window. */
#pragma once

#include "base/error.h"

/* Fails, with the remedy, if the current context is too old. */
bool opengl_check_version(struct error *error);

/* Makes a context without showing a window, and gives the name of what draws, or NULL. The context
 * lasts until the process ends. Call it inside display_guard(), after display_check(). */
const char *opengl_try(struct error *error);
