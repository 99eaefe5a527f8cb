#include "adapters/text/paragraph.h"

#include <math.h>
#include <pango/pangocairo.h>

static PangoLayout *create_layout(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_auto_dir(layout, false);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false)); /* into a path */
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    return layout;
}

static PangoLayout *lay_out(const struct paragraph *paragraph)
{
    static PangoLayout *layout; /* it keeps its fonts until the process ends */
    if (!layout)
        layout = create_layout();
    PangoFontDescription *font = pango_font_description_from_string("sans-serif");
    pango_font_description_set_absolute_size(font, paragraph->size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(
        layout, isinf(paragraph->room) ? -1 : pango_units_from_double(fmax(paragraph->room, 0)));
    pango_layout_set_height(layout, -paragraph->most_lines);
    pango_layout_set_text(layout, paragraph->text, -1);
    return layout;
}

static double width_of(PangoLayoutLine *line)
{
    PangoRectangle box;
    pango_layout_line_get_pixel_extents(line, NULL, &box);
    return box.width;
}

static struct paragraph_extent write_paragraph(cairo_t *pen, const struct paragraph *paragraph)
{
    PangoLayout *layout = lay_out(paragraph);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    struct paragraph_extent extent = {width, pango_layout_get_line_count(layout)};
    if (!pen)
        return extent;
    double x, y;
    cairo_get_current_point(pen, &x, &y);
    for (int i = 0; i < extent.lines; i++) {
        PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
        cairo_move_to(pen, round(x + (extent.width - width_of(line)) / 2),
                      round(y + i * paragraph->pitch));
        pango_cairo_show_layout_line(pen, line);
    }
    cairo_new_path(pen);
    return extent;
}

const struct text_module camfilter_text = {.write = write_paragraph};
