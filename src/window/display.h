/* What freeglut does not tell about the window system. */
#pragma once

#include "base/error.h"

/* Whether a window can be opened. glutInit() would end the process instead of saying no. */
bool display_check(struct error *error);

/* Runs `action`, and leaves it at once if the display is lost or refuses a request; Xlib would end
 * the process there. It is then false, and nothing may use the display or the window again. */
bool display_guard(void (*action)(void *context), void *context);
/* Leaves the innermost guarded action in the same way. */
_Noreturn void display_give_up(void);

/* The rest need an open window. */
int display_descriptor(void);
/* Events that were already read from the descriptor do not make it readable. */
bool display_has_events(void);

/* As UTF-8, which freeglut does not do. */
void display_set_title(const char *title);

/* The desktop's scale for text, where 1 is 96 dots an inch. */
double display_density(void);

/* The desktop has keys of its own for this, of which freeglut knows nothing. With no window manager
 * to tell, it is `as_asked`. */
bool display_is_fullscreen(bool as_asked);

/* Has swaps wait for the monitor only where the picture could tear otherwise: with no compositor,
 * or in full screen, which compositors step aside for. */
void display_pace_swaps(bool fullscreen);

/* Names the window for the desktop, and has a held key repeat without being released. It also takes
 * over the close button, as freeglut would destroy the window at once, and with it memory that
 * other threads are writing. */
void display_adopt_window(void);
/* Whether the close button has been pressed since the last call. */
bool display_take_close_request(void);
/* Brings the window to the front. */
void display_raise_window(void);
