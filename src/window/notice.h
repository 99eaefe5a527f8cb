/* A few words on a panel. */
#pragma once

#include "window/panel.h"

/* Wrapped into lines that make the panel no wider than `room`, and no more than `most_lines`. */
cairo_surface_t *notice_draw(const char *text, double letter_size, double room, int most_lines);
