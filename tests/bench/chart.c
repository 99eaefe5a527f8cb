#include "chart.h"

#include "base/numbers.h"

#include <cairo.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PANEL_WIDTH = 500, PANEL_HEIGHT = 340, LEGEND_WIDTH = 190, HEADING = 34 };
enum { AXES_LEFT = 62, AXES_TOP = 32, AXES_WIDTH = 420, AXES_HEIGHT = 262 };

struct panel {
    const struct chart *chart;
    const struct chart_point *begin, *end;
    double lowest, highest; /* powers of ten */
};

static struct panel panel_from(const struct chart *chart, const struct chart_point *begin)
{
    struct panel panel = {chart, begin, begin, INFINITY, -INFINITY};
    const struct chart_point *end = chart->points + chart->point_count;
    for (; panel.end < end && strcmp(panel.end->title, begin->title) == 0; panel.end++) {
        for (int i = 0; i < chart->curve_count; i++) {
            panel.lowest = fmin(panel.lowest, floor(log10(panel.end->ms[i])));
            panel.highest = fmax(panel.highest, floor(log10(panel.end->ms[i])) + 1);
        }
    }
    return panel;
}

static double x_of(const struct panel *panel, double size)
{
    double first = panel->chart->ticks[0], last = panel->chart->ticks[panel->chart->tick_count - 1];
    return AXES_LEFT + AXES_WIDTH * log(fmax(size, first) / first) / log(last / first);
}

static double y_of(const struct panel *panel, double ms)
{
    return AXES_TOP + AXES_HEIGHT * (panel->highest - log10(ms)) / (panel->highest - panel->lowest);
}

/* `align` is 0 for the text's left end at `x`, and 1 for its right end. */
static void label(cairo_t *cairo, double x, double y, double align, const char *text)
{
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    cairo_set_source_rgb(cairo, 0.1, 0.1, 0.1);
    cairo_move_to(cairo, x - align * extents.x_advance, y + 4);
    cairo_show_text(cairo, text);
    cairo_new_path(cairo);
}

static void grid_line(cairo_t *cairo, double x, double y, double across, double down)
{
    cairo_set_source_rgb(cairo, 0.87, 0.87, 0.87);
    cairo_set_line_width(cairo, 1);
    cairo_set_dash(cairo, NULL, 0, 0);
    cairo_move_to(cairo, round(x) + 0.5, round(y) + 0.5);
    cairo_rel_line_to(cairo, across, down);
    cairo_stroke(cairo);
}

static void draw_axes(cairo_t *cairo, const struct panel *panel)
{
    char text[32];
    label(cairo, AXES_LEFT, AXES_TOP - 16, 0, panel->begin->title);
    for (int i = 0; i < panel->chart->tick_count; i++) {
        int size = panel->chart->ticks[i];
        snprintf(text, sizeof text, "%d", size);
        grid_line(cairo, x_of(panel, size), AXES_TOP, 0, AXES_HEIGHT);
        label(cairo, x_of(panel, size), AXES_TOP + AXES_HEIGHT + 14, 0.5, text);
    }
    for (int power = (int)panel->lowest; power <= (int)panel->highest; power++) {
        snprintf(text, sizeof text, "%g", pow(10, power));
        grid_line(cairo, AXES_LEFT, y_of(panel, pow(10, power)), AXES_WIDTH, 0);
        label(cairo, AXES_LEFT - 8, y_of(panel, pow(10, power)), 1, text);
    }
}

static void choose_pen(cairo_t *cairo, const struct chart *chart, int index)
{
    static const double colours[][3] = {{0, 0.35, 0.75}, {0.4, 0.4, 0.4}, {0.3, 0.7, 0.9},
                                        {0.7, 0.7, 0.7}, {0, 0.6, 0.45},  {0.85, 0.37, 0},
                                        {0.8, 0.4, 0.7}, {0.9, 0.65, 0},  {0.7, 0.1, 0.1}};
    const double *colour = colours[index % COUNT_OF(colours)];
    cairo_set_source_rgb(cairo, colour[0], colour[1], colour[2]);
    cairo_set_line_width(cairo, chart->curves[index].bold ? 3.5 : 1.6);
    cairo_set_dash(cairo, (double[]){5, 3}, chart->curves[index].dashed ? 2 : 0, 0);
}

static void draw_curve(cairo_t *cairo, const struct panel *panel, int index)
{
    for (const struct chart_point *point = panel->begin; point < panel->end; point++)
        if (!isnan(point->ms[index]))
            cairo_line_to(cairo, x_of(panel, point->size), y_of(panel, point->ms[index]));
    cairo_stroke(cairo);
    for (const struct chart_point *point = panel->begin; point < panel->end; point++) {
        if (!isnan(point->ms[index]))
            cairo_arc(cairo, x_of(panel, point->size), y_of(panel, point->ms[index]), 2.5, 0,
                      2 * M_PI);
        cairo_fill(cairo);
    }
}

/* Draws `panel`, or the legend for NULL. */
static void draw_curves(cairo_t *cairo, const struct chart *chart, const struct panel *panel)
{
    for (int i = 0, y = AXES_TOP; i < chart->curve_count; i++) {
        if (!chart->curves[i].name)
            continue;
        choose_pen(cairo, chart, i);
        if (panel) {
            draw_curve(cairo, panel, i);
            continue;
        }
        cairo_move_to(cairo, 8, y);
        cairo_rel_line_to(cairo, 26, 0);
        cairo_stroke(cairo);
        label(cairo, 42, y, 0, chart->curves[i].name);
        y += 22;
    }
}

static void move_to_cell(cairo_t *cairo, int column, int row)
{
    cairo_identity_matrix(cairo);
    cairo_translate(cairo, column * PANEL_WIDTH, HEADING + row * PANEL_HEIGHT);
}

bool chart_write(const struct chart *chart, const char *path, struct error *error)
{
    int panels = 0;
    const struct chart_point *next = chart->points;
    for (; next < chart->points + chart->point_count; panels++)
        next = panel_from(chart, next).end;
    int columns = min_int(panels, 2);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns * PANEL_WIDTH + LEGEND_WIDTH,
                                   HEADING + divide_up(panels, 2) * PANEL_HEIGHT);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_set_font_size(cairo, 16);
    label(cairo, AXES_LEFT, 20, 0, chart->heading);
    cairo_set_font_size(cairo, 13);

    next = chart->points;
    for (int i = 0; i < panels; i++) {
        struct panel panel = panel_from(chart, next);
        move_to_cell(cairo, i % 2, i / 2);
        draw_axes(cairo, &panel);
        draw_curves(cairo, chart, &panel);
        next = panel.end;
    }
    move_to_cell(cairo, columns, 0);
    draw_curves(cairo, chart, NULL);

    cairo_status_t status = cairo_surface_write_to_png(surface, path);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return status == CAIRO_STATUS_SUCCESS ||
           error_fail(error, "cannot write '%s': %s", path, cairo_status_to_string(status));
}
