#include "window/notice.h"

#include "base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINES = 12 };

/* Ends the line at the last space that lets it fit, and returns the rest, or NULL. */
static char *break_line(char *line, double size, double room)
{
    char *cut = NULL;
    for (char *space; panel_measure(size, line) > room && (space = strrchr(line, ' '));) {
        if (cut)
            *cut = ' ';
        cut = space;
        *cut = '\0';
    }
    return cut ? cut + 1 : NULL;
}

cairo_surface_t *notice_draw(const char *text, double letter_size, double room, int most_lines)
{
    char words[PANEL_TEXT];
    snprintf(words, sizeof words, "%s", text);
    words[0] = (char)toupper((unsigned char)words[0]);

    double margin = round(0.8 * letter_size), pitch = round(1.4 * letter_size), width = 0;
    room = fmax(room - 2 * margin, letter_size);
    const char *lines[MAX_LINES];
    double widths[MAX_LINES];
    int count = 0;
    for (char *line = words, *rest; line; line = rest, count++) {
        bool last = count + 1 >= min_int(most_lines, MAX_LINES);
        rest = last ? NULL : break_line(line, letter_size, room);
        lines[count] = line;
        widths[count] = fmin(panel_measure(letter_size, line), room);
        width = fmax(width, widths[count]);
    }

    cairo_t *pen =
        panel_begin(width + 2 * margin, count * pitch + margin, letter_size, PANEL_OPACITY);
    for (int i = 0; i < count; i++)
        panel_write(pen, margin + (width - widths[i]) / 2, margin + width,
                    margin / 2 + i * pitch + 1.05 * letter_size, INK_PLAIN, lines[i]);
    return panel_finish(pen);
}
