/* The overlay's text is written in dark boxes, so that it can be read on any picture. */
#pragma once

#include "adapters/text/paragraph.h"

#include <stdint.h>

enum { TEXT_BOX_BYTES = 512 };

/* This is the opacity of all text boxes but the menu, which may cover others. */
#define TEXT_BOX_OPACITY 0.9

enum ink {
    INK_PLAIN = 0xffffff,
    INK_FAINT = 0xb4bac4,
    INK_ACCENT = 0xffd166,
    INK_ALARM = 0xff7b72,
    INK_GOOD = 0x56d364,
    INK_RULE = 0x444b55,
};

/* Loads the text module, which must be done before any text is written. It takes some milliseconds
 * the first time. */
bool text_box_load(struct error *error);

/* Gives a cairo context on a new text box, for letters of this size. text_box_finish() gives its
 * surface, which is BGRA multiplied by alpha in rows without padding, and is the caller's to
 * destroy. */
cairo_t *text_box_begin(double width, double height, double letter_size, double opacity);
cairo_surface_t *text_box_finish(cairo_t *pen);

/* Gives the number of decimals that shows a time with three digits. */
static inline int text_box_decimals(double ms)
{
    return ms < 9.995 ? 2 : ms < 99.95 ? 1 : 0;
}

void text_box_set_ink(cairo_t *pen, uint32_t ink);

/* Calls the text module's write(), after replacing any bytes that are not UTF-8. */
struct paragraph_extent text_box_lay_out(cairo_t *pen, struct paragraph paragraph);
double text_box_measure(double letter_size, const char *text);

/* Both write any bytes as text on the baseline `y`, and return its width. The first shortens it to
 * fit between `left` and `right`. */
double text_box_write(cairo_t *pen, double left, double right, double y, enum ink ink,
                      const char *text);
double text_box_write_flush_right(cairo_t *pen, double right, double y, enum ink ink,
                                  const char *text);
