#include "control/panel.h"

#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool find(struct path *program, struct error *error)
{
    if (!system_find_beside_self("camfilter-panel", program, error))
        return false;
    if (access(program->text, X_OK) != 0)
        return error_fail(
            error, "this camfilter has no control panel, which needs GTK 4; install that, as with "
                   "`sudo apt install libgtk-4-dev`, and build camfilter again");
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") ||
           error_fail(error, "the control panel needs a display, and DISPLAY is not set; run "
                             "`camfilter --panel` on the desktop");
}

bool panel_check(struct error *error)
{
    struct path program;
    return find(&program, error);
}

bool panel_start(const char *socket, struct error *error)
{
    struct path program;
    return find(&program, error) &&
           system_start_detached((char *[]){program.text, "--socket", (char *)socket, NULL}, error);
}

bool panel_become(const char *socket, struct error *error)
{
    struct path program;
    if (!find(&program, error))
        return false;
    execv(program.text, (char *[]){program.text, socket ? "--socket" : NULL, (char *)socket, NULL});
    return error_fail(error, "cannot start %s: %s; install camfilter again", program.text,
                      strerror(errno));
}
