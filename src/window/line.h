/* Text boxes of one line: the status line, the labels of a split, and the marks. */
#pragma once

#include "window/text_box.h"

#include <stdbool.h>

/* What the user must be able to see at any time. */
struct marks {
    bool recording, with_sound;
    bool has_camera, on_air; /* a virtual camera is open; a program reads it */
};

/* Draws a name, which is shortened to fit the room, and after it figures, which are not. */
cairo_surface_t *line_draw(const char *name, enum ink ink, const char *figures, double letter_size,
                           double room);
cairo_surface_t *line_draw_marks(struct marks marks, double letter_size);
