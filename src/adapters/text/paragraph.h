/* The table of the module "text". Pango shapes any script, and finds a font for each letter. */
#pragma once

#include "base/module.h"

#include <cairo.h>

struct paragraph {
    const char *text; /* UTF-8 */
    double size;
    double room;    /* for a line. What is left over after `most_lines` becomes an ellipsis */
    int most_lines; /* lines are centred, and `pitch` apart */
    double pitch;
};

struct paragraph_extent {
    double width;
    int lines;
};

struct text_module {
    /* Writes with the first baseline starting at the pen's point, or with no pen only measures.
     * From one thread only. */
    struct paragraph_extent (*write)(cairo_t *pen, const struct paragraph *paragraph);
};

extern MODULE_TABLE const struct text_module camfilter_text;
