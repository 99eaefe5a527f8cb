/* A few words in a text box. */
#pragma once

#include "window/text_box.h"

/* Draws the text, wrapped into at most `most_lines` lines, in a box no wider than `room`. */
cairo_surface_t *notice_draw(const char *text, double letter_size, double room, int most_lines);
