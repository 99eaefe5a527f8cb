/* The commands for the window. The table says which of them are run only where there is one. */
#include "control/commands/call.h"
#include "window/display.h"

#include <stdlib.h>
#include <strings.h>

/* The variables exist from the start, so that changing them leaves the list that other threads
 * read where it is. */
static void adopt_display(const struct call *call)
{
    static const char *const names[] = {"DISPLAY", "XAUTHORITY"};
    for (int i = 0; i < COUNT_OF(names) && call->arguments[i]; i++)
        if (getenv(names[i]))
            setenv(names[i], call->arguments[i], true);
}

bool command_window(struct call *call, struct error *error)
{
    struct controller *controller = call->controller;
    struct viewer *viewer = &controller->viewer;
    controller->wants_close = false;
    if (viewer->window) {
        display_raise_window();
        return true;
    }
    if (viewer->display_lost)
        return error_fail(
            error, "this run has lost a display, and cannot open another window; start it again");
    adopt_display(call);
    struct frame_shape picture = controller->pipeline->source.shape;
    chain_reshape(controller_chain(controller), &picture, error);
    viewer->is_visitor = true;
    waiter_wake(&controller->pipeline->params.outcome->waiter);
    return display_check(error) && viewer_open(viewer, picture, error);
}

bool command_close(struct call *call, struct error *error)
{
    struct controller *controller = call->controller;
    if (controller->viewer.window && !controller->viewer.is_visitor)
        return command_quit(call, error);
    /* This may be one of the window's own events, so it closes on the next turn. */
    controller->wants_close = controller->viewer.window != NULL;
    waiter_wake(&controller->pipeline->params.outcome->waiter);
    return true;
}

bool command_back(struct call *call, struct error *error)
{
    struct window *window = call->controller->viewer.window;
    if (!window || !window_view(window)->on[VIEW_HELP])
        return command_close(call, error);
    window_switch(window, VIEW_HELP, false);
    return true;
}

/* The option is the switch. */
bool command_view(struct call *call, struct error *error)
{
    static const char *const messages[VIEW_SWITCHES][2] = {
        [VIEW_SPLIT] = {"split view off", "drag to move the line"},
        [VIEW_LENS] = {"magnifier off", "magnifier on"},
        [VIEW_MIRROR] = {"mirror off", "the preview is mirrored; outputs are not"},
    };
    struct window *window = call->controller->viewer.window;
    enum view_switch which = (enum view_switch)call->option;
    bool on = window_view(window)->on[which];
    if (!call_read_switch(call, &on, error))
        return false;
    window_switch(window, which, on);
    if (which == VIEW_SPLIT)
        controller_set_split(call->controller, on);
    return !messages[which][on] || call_say(call, "%s", messages[which][on]);
}

/* Without an argument it goes on to the next of the three. */
bool command_overlay(struct call *call, struct error *error)
{
    enum { LINE, FULL, OFF, LEVELS };
    static const char *const words[LEVELS] = {"line", "full", "off"};
    struct window *window = call->controller->viewer.window;
    const bool *on = window_view(window)->on;
    const char *word = call->arguments[0];
    int level = word || !on[VIEW_OVERLAY] ? LINE : on[VIEW_TIMING] ? OFF : FULL;
    while (word && strcasecmp(word, "on") != 0 && level < LEVELS &&
           strcasecmp(word, words[level]) != 0)
        level++;
    if (level == LEVELS)
        return error_usage(error, "'%.80s' is no overlay; give line, full or off", word);
    window_switch(window, VIEW_OVERLAY, level != OFF);
    window_switch(window, VIEW_TIMING, level == FULL);
    if (level == OFF)
        window_switch(window, VIEW_HELP, false);
    return true;
}

bool command_pin(struct call *call, struct error *error)
{
    (void)error;
    struct controller *controller = call->controller;
    const struct chain *chain = controller_chain(controller);
    controller->has_pin = !(controller->has_pin && controller->pipeline->filtering.split &&
                            chain_equal(&controller->pinned, chain));
    chain_copy(&controller->pinned, chain);
    window_switch(controller->viewer.window, VIEW_SPLIT, true);
    controller_set_split(controller, true);
    return call_say(call, controller->has_pin
                              ? "pinned on the left; choose a filter to compare it with"
                              : "unpinned");
}

bool command_keypoints(struct call *call, struct error *error)
{
    struct viewer *viewer = &call->controller->viewer;
    bool on = viewer->keypoints.on;
    if (!call_read_switch(call, &on, error))
        return false;
    if (on != viewer->keypoints.on)
        keypoints_toggle(&viewer->keypoints, viewer->window);
    return call_say(call, on ? "keypoints on" : "keypoints off");
}

bool command_fullscreen(struct call *call, struct error *error)
{
    (void)error;
    window_toggle_fullscreen(call->controller->viewer.window);
    return true;
}

bool command_begin_adding(struct call *call, struct error *error)
{
    (void)error;
    call->controller->adding = true;
    return call_say(call, "press a filter's key to add it to the chain");
}
