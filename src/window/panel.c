#include "window/panel.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char ellipsis[] = "…";

struct line {
    char text[PANEL_TEXT + sizeof ellipsis];
};

/* cairo stops drawing for good at bytes that are not UTF-8. */
static struct line line_of(const char *text)
{
    struct line line;
    snprintf(line.text, PANEL_TEXT, "%s", text);
    text_mend(line.text);
    return line;
}

static cairo_t *create_pen(double width, double height, double letter_size)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)ceil(width), (int)ceil(height));
    cairo_t *pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, letter_size);
    return pen;
}

static double width_of(cairo_t *pen, const struct line *line)
{
    cairo_text_extents_t extents;
    cairo_text_extents(pen, line->text, &extents);
    return extents.x_advance;
}

cairo_t *panel_begin(double width, double height, double letter_size, double opacity)
{
    cairo_t *pen = create_pen(width, height, letter_size);
    double radius = letter_size / 2;
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(pen, corner == 0 || corner == 3 ? ceil(width) - radius : radius,
                  corner < 2 ? ceil(height) - radius : radius, radius, corner * M_PI_2,
                  (corner + 1) * M_PI_2);
    cairo_set_source_rgba(pen, 0.08, 0.09, 0.11, opacity);
    cairo_set_operator(pen, CAIRO_OPERATOR_SOURCE);
    cairo_fill(pen);
    cairo_set_operator(pen, CAIRO_OPERATOR_OVER);
    return pen;
}

cairo_surface_t *panel_finish(cairo_t *pen)
{
    cairo_surface_t *surface = cairo_surface_reference(cairo_get_target(pen));
    cairo_destroy(pen);
    cairo_surface_flush(surface);
    return surface;
}

double panel_measure(double letter_size, const char *text)
{
    cairo_t *pen = create_pen(0, 0, letter_size);
    struct line line = line_of(text);
    double width = width_of(pen, &line);
    cairo_destroy(pen);
    return width;
}

void panel_set_ink(cairo_t *pen, uint32_t ink)
{
    cairo_set_source_rgb(pen, (ink >> 16) / 255.0, (ink >> 8 & 255) / 255.0, (ink & 255) / 255.0);
}

double panel_write(cairo_t *pen, double left, double right, double y, enum ink ink,
                   const char *text)
{
    struct line line = line_of(text);
    double width = width_of(pen, &line), room = fmax(right - left, 0);
    for (size_t length = strlen(line.text); width > room + 0.5 && length > 0;) {
        length = (size_t)((double)length * room / width);
        while (length > 0 && (line.text[length] & 0xc0) == 0x80)
            length--;
        memcpy(line.text + length, ellipsis, sizeof ellipsis);
        width = width_of(pen, &line);
    }
    panel_set_ink(pen, ink);
    cairo_move_to(pen, round(left), round(y));
    cairo_show_text(pen, line.text);
    cairo_new_path(pen);
    return width;
}

double panel_write_flush_right(cairo_t *pen, double right, double y, enum ink ink, const char *text)
{
    struct line line = line_of(text);
    return panel_write(pen, right - width_of(pen, &line), right, y, ink, text);
}
