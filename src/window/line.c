#include "window/line.h"

#include <math.h>

static double margin_of(double letter_size)
{
    return round(0.7 * letter_size);
}

static double baseline_of(double letter_size)
{
    return round(1.3 * letter_size);
}

static cairo_t *begin(double width, double letter_size)
{
    return text_box_begin(width + 2 * margin_of(letter_size), round(1.9 * letter_size), letter_size,
                          TEXT_BOX_OPACITY);
}

cairo_surface_t *line_draw(const char *name, enum ink ink, const char *figures, double letter_size,
                           double room)
{
    double left = margin_of(letter_size), y = baseline_of(letter_size);
    double after = text_box_measure(letter_size, figures) + letter_size;
    double own =
        fmin(text_box_measure(letter_size, name), fmax(room - 2 * left - after, 2 * letter_size));
    cairo_t *pen = begin(own + after, letter_size);
    text_box_write(pen, left, left + own, y, ink, name);
    text_box_write_flush_right(pen, left + own + after, y, INK_PLAIN, figures);
    return text_box_finish(pen);
}

/* A mark has a full dot while others can see the picture, and a ring before. */
struct mark {
    const char *text;
    enum ink ink;
    bool full;
};

cairo_surface_t *line_draw_marks(struct marks marks, double letter_size)
{
    struct mark list[2];
    int count = 0;
    if (marks.has_camera)
        list[count++] = marks.on_air ? (struct mark){"On air", INK_GOOD, true}
                                     : (struct mark){"Ready", INK_FAINT, false};
    if (marks.recording)
        list[count++] =
            (struct mark){marks.with_sound ? "Recording with sound" : "Recording", INK_ALARM, true};
    double dot = round(1.2 * letter_size), gap = letter_size, width = -gap;
    for (int i = 0; i < count; i++)
        width += dot + text_box_measure(letter_size, list[i].text) + gap;
    cairo_t *pen = begin(width, letter_size);
    cairo_set_line_width(pen, letter_size / 8);
    double x = margin_of(letter_size), y = baseline_of(letter_size), radius = 0.36 * letter_size;
    for (int i = 0; i < count; i++) {
        cairo_arc(pen, x + radius, y - radius, radius, 0, 2 * M_PI);
        text_box_set_ink(pen, list[i].ink);
        if (list[i].full)
            cairo_fill_preserve(pen);
        cairo_stroke(pen);
        x += dot + gap +
             text_box_write(pen, x + dot, INFINITY, y, list[i].full ? INK_PLAIN : INK_FAINT,
                            list[i].text);
    }
    return text_box_finish(pen);
}
