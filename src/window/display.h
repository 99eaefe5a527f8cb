/* What freeglut does not tell about the window system. */
#pragma once

#include "base/error.h"

/* Whether a window can be opened. glutInit() would end the process instead of saying no. */
bool display_check(struct error *error);

/* Xlib would end the process with files unfinished. From now on it calls window_on_loss(). */
void display_catch_errors(void);
_Noreturn void window_on_loss(void);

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
 * other threads are writing. Returns the message that asks a window to close. */
unsigned long display_adopt_window(void);
/* True keeps the message from freeglut. Called from inside Xlib, which it must not use. */
bool window_on_message(unsigned long message);
