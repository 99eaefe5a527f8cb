#include "window/layout_x11.h"

#include "window/window.h"

#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <ctype.h>

/* The main block of a US keyboard in the order of X's key codes, without Shift and with it. */
static const char us_keys[] = "1234567890-=\0\0qwertyuiop[]\0\0asdfghjkl;'`\0\\zxcvbnm,./";
static const char us_shifted[] = "!@#$%^&*()_+\0\0qwertyuiop{}\0\0asdfghjkl:\"~\0|zxcvbnm<>?";
enum { FIRST_CODE = 10, LAST_CODE = FIRST_CODE + sizeof us_keys - 2 };

static KeySym symbol_of(Display *display, unsigned code, unsigned state)
{
    KeySym symbol = NoSymbol;
    XkbLookupKeySym(display, (KeyCode)code, state, NULL, &symbol);
    return symbol;
}

static bool is_latin(Display *display, unsigned layout)
{
    for (unsigned code = FIRST_CODE; code <= LAST_CODE; code++)
        if (symbol_of(display, code, XkbBuildCoreState(0, layout)) == XK_a)
            return true;
    return false;
}

/* The special key or the ASCII character that the key gives under that layout, or 0. */
static int typed_key(XKeyEvent event, unsigned layout)
{
    event.state = XkbBuildCoreState(event.state, layout);
    KeySym symbol;
    char text[8];
    int length = XLookupString(&event, text, sizeof text, &symbol, NULL);
    if (symbol >= XK_F1 && symbol <= XK_F12)
        return KEY_F1 + (int)(symbol - XK_F1);
    if (symbol >= XK_Left && symbol <= XK_Page_Down)
        return KEY_LEFT + (int)(symbol - XK_Left);
    if (symbol >= XK_KP_Left && symbol <= XK_KP_Page_Down)
        return KEY_LEFT + (int)(symbol - XK_KP_Left);
    return length == 1 && isascii(text[0]) ? tolower(text[0]) : 0;
}

static int latin_key(const XKeyEvent *event)
{
    for (unsigned layout = 0; layout < XkbNumKbdGroups; layout++)
        if (is_latin(event->display, layout))
            return typed_key(*event, layout);
    if (event->keycode < FIRST_CODE || event->keycode > LAST_CODE)
        return 0;
    return (event->state & ShiftMask ? us_shifted : us_keys)[event->keycode - FIRST_CODE];
}

int layout_translate(const XKeyEvent *event)
{
    /* Keys with Ctrl or Alt are the desktop's. */
    if (event->state & (ControlMask | Mod1Mask))
        return 0;
    unsigned layout = XkbGroupForCoreState(event->state);
    int typed = typed_key(*event, layout);
    if (is_latin(event->display, layout))
        return typed;
    /* Signs stay where the layout has them, unless a letter or digit belongs there: Greek has a
     * semicolon on Q, and Thai a minus on 3. */
    int latin = latin_key(event);
    return !typed || (isascii(latin) && isalnum(latin)) ? latin : typed;
}
