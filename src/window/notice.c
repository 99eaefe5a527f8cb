#include "window/notice.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINES = 12 };

struct paragraph {
    char text[NOTICE_TEXT];
    const char *lines[MAX_LINES];
    int count;
    double width;
};

static cairo_t *create_pen(cairo_surface_t *surface, double size)
{
    cairo_t *pen = cairo_create(surface);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, size);
    return pen;
}

static double width_of(cairo_t *pen, const char *line)
{
    cairo_text_extents_t extents;
    cairo_text_extents(pen, line, &extents);
    return extents.x_advance;
}

/* Ends the line at the last space that lets it fit, and returns the rest, or NULL. */
static char *break_line(cairo_t *pen, char *line, double room)
{
    char *cut = NULL;
    for (char *space; width_of(pen, line) > room && (space = strrchr(line, ' '));) {
        if (cut)
            *cut = ' ';
        cut = space;
        *cut = '\0';
    }
    return cut ? cut + 1 : NULL;
}

static void wrap(struct paragraph *paragraph, double size, double room)
{
    cairo_surface_t *nothing = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 0, 0);
    cairo_t *pen = create_pen(nothing, size);
    for (char *line = paragraph->text, *rest; line && paragraph->count < MAX_LINES; line = rest) {
        rest = break_line(pen, line, room);
        paragraph->lines[paragraph->count++] = line;
        paragraph->width = fmax(paragraph->width, width_of(pen, line));
    }
    cairo_destroy(pen);
    cairo_surface_destroy(nothing);
}

static void draw_panel(cairo_t *pen, int width, int height, double radius)
{
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(pen, corner == 0 || corner == 3 ? width - radius : radius,
                  corner < 2 ? height - radius : radius, radius, corner * M_PI_2,
                  (corner + 1) * M_PI_2);
    cairo_set_source_rgba(pen, 0.11, 0.12, 0.14, 0.9);
    cairo_fill(pen);
}

cairo_surface_t *notice_draw(const char *text, int window_width, int window_height)
{
    struct paragraph paragraph = {0};
    snprintf(paragraph.text, NOTICE_TEXT, "%s", text);
    text_mend(paragraph.text);
    paragraph.text[0] = (char)toupper((unsigned char)paragraph.text[0]);

    double size = round(fmax(fmin(window_width / 48.0, window_height / 36.0), 12));
    double margin = size, pitch = round(1.4 * size);
    wrap(&paragraph, size, fmin(window_width - 3 * margin, 44 * size));
    int width = (int)ceil(paragraph.width + 2 * margin);
    int height = (int)(paragraph.count * pitch + margin);

    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_t *pen = create_pen(surface, size);
    draw_panel(pen, width, height, size / 2);
    cairo_set_source_rgb(pen, 1, 1, 1);
    for (int i = 0; i < paragraph.count; i++) {
        cairo_move_to(pen, round((width - width_of(pen, paragraph.lines[i])) / 2),
                      round(margin / 2 + i * pitch + 1.05 * size));
        cairo_show_text(pen, paragraph.lines[i]);
    }
    cairo_destroy(pen);
    cairo_surface_flush(surface);
    return surface;
}
