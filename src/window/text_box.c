#include "window/text_box.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>

static const struct text_module *text_module;

bool text_box_load(struct error *error)
{
    if (!text_module)
        text_module = module_load("text", "the window's words", error);
    return text_module != NULL;
}

cairo_t *text_box_begin(double width, double height, double letter_size, double opacity)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)ceil(width), (int)ceil(height));
    cairo_t *pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_font_size(pen, letter_size);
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

cairo_surface_t *text_box_finish(cairo_t *pen)
{
    cairo_surface_t *surface = cairo_surface_reference(cairo_get_target(pen));
    cairo_destroy(pen);
    cairo_surface_flush(surface);
    return surface;
}

void text_box_set_ink(cairo_t *pen, uint32_t ink)
{
    cairo_set_source_rgb(pen, (ink >> 16) / 255.0, (ink >> 8 & 255) / 255.0, (ink & 255) / 255.0);
}

struct paragraph_extent text_box_lay_out(cairo_t *pen, struct paragraph paragraph)
{
    char text[TEXT_BOX_BYTES];
    snprintf(text, sizeof text, "%s", paragraph.text);
    text_mend(text);
    paragraph.text = text;
    return text_module->write(pen, &paragraph);
}

double text_box_measure(double letter_size, const char *text)
{
    return text_box_lay_out(NULL, (struct paragraph){text, letter_size, INFINITY, 1, 0}).width;
}

static double letter_size_of(cairo_t *pen)
{
    cairo_matrix_t font;
    cairo_get_font_matrix(pen, &font);
    return font.yy;
}

double text_box_write(cairo_t *pen, double left, double right, double y, enum ink ink,
                      const char *text)
{
    text_box_set_ink(pen, ink);
    cairo_move_to(pen, left, y);
    return text_box_lay_out(pen,
                            (struct paragraph){text, letter_size_of(pen), right - left + 1, 1, 0})
        .width;
}

double text_box_write_flush_right(cairo_t *pen, double right, double y, enum ink ink,
                                  const char *text)
{
    return text_box_write(pen, right - text_box_measure(letter_size_of(pen), text), right, y, ink,
                          text);
}
