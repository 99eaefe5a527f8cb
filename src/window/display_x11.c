#include "window/display.h"

#include "base/numbers.h"
#include "base/text.h"

#include <X11/XKBlib.h>
#include <X11/Xatom.h>
#include <X11/Xlibint.h>
#include <epoxy/glx.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This is global because Xlib's handlers take no context. */
static struct {
    /* The connection of display_check() stays open until the window has opened. A server without
     * -noreset resets when its last client leaves, and would turn freeglut away meanwhile. */
    Display *checked;
    jmp_buf *escape;
    Atom close_message;
    bool close_requested;
} state;

static void close_checked(void)
{
    Display *display = state.checked;
    state.checked = NULL;
    if (display)
        XCloseDisplay(display);
}

bool display_check(struct error *error)
{
    const char *name = getenv("DISPLAY");
    if (!name || !*name)
        return error_fail(error, "no display (DISPLAY is not set)");
    Display *display = XOpenDisplay(name);
    close_checked();
    state.checked = display;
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
    return XPending(glXGetCurrentDisplay()) > 0 || state.close_requested;
}

static Display *any_display(void)
{
    return state.checked ? state.checked : glXGetCurrentDisplay();
}

double display_density(void)
{
    const char *setting = XGetDefault(any_display(), "Xft", "dpi");
    double dots;
    return setting && text_to_number(setting, &dots) ? fmin(fmax(dots / 96, 1), 8) : 1;
}

enum { PROPERTY_NUMBERS = 128 };

/* Returns how many numbers the window's property has, or -1 if it is not set. */
static int read_numbers(Window window, const char *name, long numbers[PROPERTY_NUMBERS])
{
    Display *display = any_display();
    Atom type;
    int format;
    unsigned long count, unread;
    unsigned char *data = NULL;
    bool found = XGetWindowProperty(display, window, XInternAtom(display, name, False), 0,
                                    PROPERTY_NUMBERS, False, AnyPropertyType, &type, &format,
                                    &count, &unread, &data) == Success &&
                 data && format == 32;
    if (found)
        memcpy(numbers, data, count * sizeof *numbers);
    if (data)
        XFree(data);
    return found ? (int)count : -1;
}

struct desktop display_desktop(void)
{
    /* A frame's true size is known only once its window is on the screen. Few are larger. */
    enum { BORDER = 4, TITLE_BAR = 40 };
    Display *display = any_display();
    int screen = DefaultScreen(display);
    Window root = RootWindow(display, screen);
    struct box area = {0, 0, DisplayWidth(display, screen), DisplayHeight(display, screen)};
    long numbers[PROPERTY_NUMBERS];
    bool managed = read_numbers(root, "_NET_SUPPORTING_WM_CHECK", numbers) > 0;
    long current = read_numbers(root, "_NET_CURRENT_DESKTOP", numbers) > 0 ? numbers[0] : 0;
    if (current >= 0 && read_numbers(root, "_NET_WORKAREA", numbers) / 4 > current) {
        const long *own = &numbers[4 * current];
        struct box free =
            box_overlap(area, (struct box){(int)own[0], (int)own[1], (int)own[2], (int)own[3]});
        area = box_is_empty(free) ? area : free;
    }
    double scale = managed ? display_density() : 0;
    struct box inside = box_grown(area, (int)(-BORDER * scale), (int)(-BORDER * scale));
    inside.height -= (int)(TITLE_BAR * scale);
    return (struct desktop){managed, area, inside};
}

bool display_is_fullscreen(bool as_asked)
{
    Atom fullscreen = XInternAtom(glXGetCurrentDisplay(), "_NET_WM_STATE_FULLSCREEN", False);
    long states[PROPERTY_NUMBERS];
    int count = read_numbers(glXGetCurrentDrawable(), "_NET_WM_STATE", states);
    bool found = count < 0 && as_asked;
    for (int i = 0; i < count; i++)
        found |= (Atom)states[i] == fullscreen;
    return found;
}

void display_pace_swaps(bool fullscreen)
{
    Display *display = glXGetCurrentDisplay();
    int screen = DefaultScreen(display);
    char compositor[32];
    snprintf(compositor, sizeof compositor, "_NET_WM_CM_S%d", screen);
    bool composited = XGetSelectionOwner(display, XInternAtom(display, compositor, False)) != None;
    if (epoxy_has_glx_extension(display, screen, "GLX_EXT_swap_control"))
        glXSwapIntervalEXT(display, glXGetCurrentDrawable(), fullscreen || !composited);
}

/* Notes a request to close the window, and returns False to hide it from freeglut. */
static Bool on_message(Display *display, XEvent *event, xEvent *wire)
{
    bool valid = _XWireToEvent(display, event, wire);
    bool closes = valid && (Atom)event->xclient.data.l[0] == state.close_message;
    state.close_requested |= closes;
    return valid && !closes;
}

bool display_take_close_request(void)
{
    bool requested = state.close_requested;
    state.close_requested = false;
    return requested;
}

void display_give_up(void)
{
    if (!state.escape)
        _Exit(EXIT_FAILED);
    longjmp(*state.escape, 1);
}

static int on_broken_connection(Display *display)
{
    (void)display;
    display_give_up();
}

static int on_refusal(Display *display, XErrorEvent *refusal)
{
    (void)display, (void)refusal;
    display_give_up();
}

bool display_guard(void (*action)(void *context), void *context)
{
    jmp_buf escape, *outer = state.escape;
    XSetIOErrorHandler(on_broken_connection);
    XSetErrorHandler(on_refusal);
    if (setjmp(escape) != 0) {
        state.escape = outer;
        return false;
    }
    state.escape = &escape;
    action(context);
    state.escape = outer;
    return true;
}

void display_release_window(void (*destroy)(void))
{
    Display *display = glXGetCurrentDisplay();
    destroy();
    XSync(display, False);
    glXMakeCurrent(display, None, NULL);
}

void display_raise_window(void)
{
    Display *display = glXGetCurrentDisplay();
    XMapRaised(display, glXGetCurrentDrawable());
    enum { FROM_USER = 2 }; /* a request from a program would only make the window blink */
    XEvent request = {.xclient = {.type = ClientMessage,
                                  .window = glXGetCurrentDrawable(),
                                  .message_type = XInternAtom(display, "_NET_ACTIVE_WINDOW", False),
                                  .format = 32,
                                  .data.l = {FROM_USER}}};
    XSendEvent(display, DefaultRootWindow(display), False,
               SubstructureRedirectMask | SubstructureNotifyMask, &request);
}

void display_set_title(const char *title)
{
    Display *display = glXGetCurrentDisplay();
    const Atom names[] = {XA_WM_NAME, XInternAtom(display, "_NET_WM_NAME", False)};
    for (int i = 0; i < COUNT_OF(names); i++)
        XChangeProperty(display, glXGetCurrentDrawable(), names[i],
                        XInternAtom(display, "UTF8_STRING", False), 8, PropModeReplace,
                        (const unsigned char *)title, (int)strlen(title));
}

void display_adopt_window(void)
{
    Display *display = glXGetCurrentDisplay();
    XSetClassHint(display, glXGetCurrentDrawable(), &(XClassHint){"camfilter", "camfilter"});
    XkbSetDetectableAutoRepeat(display, True, NULL);
    XESetWireToEvent(display, ClientMessage, on_message);
    state.close_message = XInternAtom(display, "WM_DELETE_WINDOW", False);
    close_checked();
}
