#include "window/display.h"

#include <epoxy/glx.h>
#include <stdlib.h>

bool display_check(struct error *error)
{
    const char *name = getenv("DISPLAY");
    if (!name || !*name)
        return error_fail(error, "no display (DISPLAY is not set)");
    /* It stays open: a server started without -noreset resets when its last client leaves, and
     * would turn freeglut away meanwhile. */
    Display *display = XOpenDisplay(name);
    if (!display)
        return error_fail(error, "no display (cannot connect to '%s')", name);
    int opcode, first_event, first_error;
    if (!XQueryExtension(display, "GLX", &opcode, &first_event, &first_error))
        return error_fail(error, "no display with OpenGL ('%s' lacks GLX)", name);
    return true;
}

int display_descriptor(void)
{
    return ConnectionNumber(glXGetCurrentDisplay());
}

bool display_has_events(void)
{
    return XPending(glXGetCurrentDisplay()) > 0;
}
