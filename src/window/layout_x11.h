/* What a key means under the user's keyboard layouts. */
#pragma once

#include <X11/Xlib.h>

/* Gives the key as window.h names it, or 0. A Latin layout has its own letters. Under another, such
 * as Russian or Greek, a key has the letter of the user's first Latin layout, or else of a US
 * one. */
int layout_translate(const XKeyEvent *event);
