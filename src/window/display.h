/* What freeglut does not tell about the window system. */
#pragma once

#include "base/error.h"
#include "window/box.h"

/* Tells whether a window can be opened. glutInit() would end the process instead of saying no. */
bool display_check(struct error *error);

/* Runs `action`, and leaves it at once if the display is lost or refuses a request; Xlib would end
 * the process there. It is then false, and nothing may use the display or the window again. */
bool display_guard(void (*action)(void *context), void *context);
/* Leaves the innermost guarded action at once, so that its display_guard() returns false. */
_Noreturn void display_give_up(void);

struct desktop {
    bool managed;            /* by a window manager */
    struct box area;         /* the screen without the desktop's panels */
    struct box inside_frame; /* what a window's title bar and borders leave of that */
};
/* Call it after display_check(). */
struct desktop display_desktop(void);

/* The remaining functions need an open window. */
int display_descriptor(void);
/* Events that were already read from the descriptor do not make it readable. */
bool display_has_events(void);

/* Sets the title as UTF-8, which freeglut cannot do. */
void display_set_title(const char *title);

/* Gives the desktop's scale for text, where 1 is 96 dots an inch. */
double display_density(void);

/* Asks the window manager, since the desktop has keys for full screen of which freeglut knows
 * nothing. Without a window manager it returns `as_asked`. */
bool display_is_fullscreen(bool as_asked);

/* Has swaps wait for the monitor only where the picture could tear otherwise: with no compositor,
 * or in full screen, which compositors step aside for. */
void display_pace_swaps(bool fullscreen);

/* Names the window for the desktop, and has a held key repeat without being released. It also takes
 * over the close button, as freeglut would destroy the window at once, and with it memory that
 * other threads are writing. */
void display_adopt_window(void);
/* Tells whether the close button has been pressed since the last call. */
bool display_take_close_request(void);
/* Destroys the window through `destroy`, and then lets go of its context. In any other order Mesa
 * frees the window's images too late, and leaves state behind that breaks the next connection. */
void display_release_window(void (*destroy)(void));
/* Brings the window to the front. */
void display_raise_window(void);
