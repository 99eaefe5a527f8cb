#include "window/keyboard.h"

#include "window/layout_x11.h"

#include <X11/Xlibint.h>
#include <epoxy/glx.h>

enum { CAPACITY = 1024 };

/* These are copies of the key events, which freeglut throws away. They are global because Xlib's
 * hooks take no context. */
static struct {
    XKeyEvent events[CAPACITY];
    unsigned added, taken;
} copies;

/* Xlib calls this with its lock held, so the key cannot be looked up yet. */
static Bool collect(Display *display, XEvent *event, xEvent *wire)
{
    Bool valid = _XWireToEvent(display, event, wire);
    if (valid && copies.added - copies.taken < CAPACITY)
        copies.events[copies.added++ % CAPACITY] = event->xkey;
    return valid;
}

void keyboard_listen(void)
{
    copies.taken = copies.added;
    XESetWireToEvent(glXGetCurrentDisplay(), KeyPress, collect);
    XESetWireToEvent(glXGetCurrentDisplay(), KeyRelease, collect);
}

/* This predicate only counts keys. It matches no event, so all stay in Xlib's queue. */
static Bool count_key(Display *display, XEvent *event, XPointer count)
{
    (void)display;
    *(unsigned *)(void *)count += event->type == KeyPress || event->type == KeyRelease;
    return False;
}

bool keyboard_next(struct keystroke *stroke)
{
    unsigned not_reached = 0;
    if (copies.added != copies.taken)
        XCheckIfEvent(glXGetCurrentDisplay(), &(XEvent){0}, count_key, (XPointer)&not_reached);
    if (copies.added - copies.taken <= not_reached)
        return false;
    XKeyEvent event = copies.events[copies.taken++ % CAPACITY];
    *stroke =
        (struct keystroke){event.type == KeyPress, layout_translate(&event), event.x, event.y};
    return true;
}
