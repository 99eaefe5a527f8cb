/* A few words on a text box. */
#pragma once

#include "window/text_box.h"

/* Wrapped into lines that make the text box no wider than `room`, and no more than `most_lines`. */
cairo_surface_t *notice_draw(const char *text, double letter_size, double room, int most_lines);
