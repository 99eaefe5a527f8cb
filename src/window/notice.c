#include "window/notice.h"

#include "base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

enum { MAX_LINES = 12 };

cairo_surface_t *notice_draw(const char *text, double letter_size, double room, int most_lines)
{
    char words[TEXT_BOX_BYTES];
    snprintf(words, sizeof words, "%s", text);
    words[0] = (char)toupper((unsigned char)words[0]);

    double margin = round(0.8 * letter_size);
    struct paragraph paragraph = {.text = words,
                                  .size = letter_size,
                                  .room = fmax(room - 2 * margin, letter_size),
                                  .most_lines = clamp_int(most_lines, 1, MAX_LINES),
                                  .pitch = round(1.4 * letter_size)};
    struct paragraph_extent extent = text_box_lay_out(NULL, paragraph);
    cairo_t *pen =
        text_box_begin(extent.width + 2 * margin, extent.lines * paragraph.pitch + margin,
                       letter_size, TEXT_BOX_OPACITY);
    text_box_set_ink(pen, INK_PLAIN);
    cairo_move_to(pen, margin, margin / 2 + 1.05 * letter_size);
    text_box_lay_out(pen, paragraph);
    return text_box_finish(pen);
}
