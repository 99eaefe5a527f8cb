/* A few words on a dark panel, to lay over the picture. */
#pragma once

#include <cairo.h>

enum { NOTICE_TEXT = 512 };

/* Sized and wrapped for a window of this size. BGRA, multiplied by alpha, in rows without padding.
 * The caller destroys it. */
cairo_surface_t *notice_draw(const char *text, int window_width, int window_height);
