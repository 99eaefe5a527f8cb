#include "base/numbers.h"
#include "source/demo/scenery.h"

#include <math.h>

static const unsigned fair_colours[] = {0xff5d73, 0xffd166, 0x3ddbc0, 0x6cb6ff};

/* A place that crosses the stage again and again, starting and ending out of sight. */
static double drift(double start, double speed, double seconds)
{
    const double margin = 120;
    return fmod(start + margin + speed * seconds, STAGE_WIDTH + 2 * margin) - margin;
}

static void draw_wheel(cairo_t *cairo, double seconds)
{
    enum { SPOKES = 32, RADIUS = 118, HUB_HEIGHT = 150 };
    cairo_save(cairo);
    cairo_translate(cairo, 1110, STAGE_SHORE - HUB_HEIGHT);
    scenery_ink(cairo, 0xffe9d0, 0.9);
    cairo_set_line_width(cairo, 0.9);
    for (int i = 0; i < SPOKES; i++) {
        double angle = 0.16 * seconds + 2 * M_PI * i / SPOKES;
        cairo_move_to(cairo, 0, 0);
        cairo_arc(cairo, 0, 0, RADIUS, angle, angle + 2 * M_PI / SPOKES);
        cairo_arc_negative(cairo, 0, 0, RADIUS - 14, angle + M_PI / SPOKES, angle - M_PI / SPOKES);
    }
    cairo_stroke(cairo);
    for (int i = 0; i < SPOKES / 2; i++) {
        double angle = 0.16 * seconds + 4 * M_PI * i / SPOKES;
        scenery_ink(cairo, fair_colours[i % COUNT_OF(fair_colours)], 1);
        cairo_arc(cairo, RADIUS * cos(angle), RADIUS * sin(angle) + 5, 7.5, -0.5, M_PI + 0.5);
        cairo_fill(cairo);
    }
    scenery_ink(cairo, 0x1b1738, 1);
    cairo_set_line_width(cairo, 5);
    cairo_move_to(cairo, -48, HUB_HEIGHT - 4);
    cairo_line_to(cairo, 0, 0);
    cairo_line_to(cairo, 48, HUB_HEIGHT - 4);
    cairo_stroke(cairo);
    scenery_ink(cairo, 0xffd166, 1);
    cairo_arc(cairo, 0, 0, 7, 0, 2 * M_PI);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

/* `bulge` is 1 for the whole envelope, and less for the seams within it. */
static void trace_envelope(cairo_t *cairo, double bulge)
{
    cairo_move_to(cairo, 0, -50);
    cairo_curve_to(cairo, 62 * bulge, -50, 56 * bulge, 14, 9 * bulge, 52);
    cairo_line_to(cairo, -9 * bulge, 52);
    cairo_curve_to(cairo, -56 * bulge, 14, -62 * bulge, -50, 0, -50);
}

static void draw_balloon(cairo_t *cairo, double x, double y, double scale, unsigned colour)
{
    enum { STRIPES = 5 };
    cairo_save(cairo);
    cairo_translate(cairo, x, y);
    cairo_scale(cairo, scale, scale);
    for (int i = 0; i < STRIPES; i++) {
        scenery_ink(cairo, i % 2 ? 0xfff3e0 : colour, 1);
        trace_envelope(cairo, cos(M_PI / 2 * (i ? i + 0.5 : 0) / STRIPES));
        cairo_fill(cairo);
    }
    scenery_ink(cairo, 0x2a1c3d, 1);
    cairo_set_line_width(cairo, 0.8);
    for (int rope = -1; rope <= 1; rope++) {
        cairo_move_to(cairo, 8.5 * rope, 52);
        cairo_line_to(cairo, 5 * rope, 65);
    }
    cairo_stroke(cairo);
    cairo_rectangle(cairo, -6, 65, 12, 9);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

static void draw_traffic(cairo_t *cairo, double seconds)
{
    for (int i = 0; i < 18; i++) {
        double along = fmod(i * i * 37 + seconds * (30 + i % 3 * 5), 510);
        scenery_ink(cairo, i % 2 ? 0xff5d73 : 0xfff3e0, 1);
        cairo_rectangle(cairo, i % 2 ? 950 - along : 440 + along, STAGE_SHORE - 28, 4, 2);
        cairo_fill(cairo);
    }
}

void scenery_draw_fair(cairo_t *cairo, double seconds)
{
    static const struct {
        double start, height, scale;
    } balloons[] = {{520, 150, 1.15}, {1010, 120, 0.42}, {850, 205, 0.66}, {130, 105, 0.55}};
    for (int i = COUNT_OF(balloons) - 1; i >= 0; i--)
        draw_balloon(cairo, drift(balloons[i].start, 22 * balloons[i].scale, seconds),
                     balloons[i].height + 12 * balloons[i].scale * sin(0.5 * seconds + 2 * i),
                     balloons[i].scale, fair_colours[i]);
    draw_wheel(cairo, seconds);
    draw_traffic(cairo, seconds);
}

static void trace_boat(cairo_t *cairo, unsigned sail_colour, double opacity)
{
    scenery_ink(cairo, sail_colour, opacity);
    cairo_move_to(cairo, -2, -112);
    cairo_curve_to(cairo, -18, -80, -36, -50, -46, -19);
    cairo_line_to(cairo, -2, -19);
    cairo_move_to(cairo, 3, -98);
    cairo_curve_to(cairo, 26, -72, 42, -46, 46, -17);
    cairo_line_to(cairo, 3, -21);
    cairo_fill(cairo);
    scenery_ink(cairo, 0x15122e, opacity);
    cairo_rectangle(cairo, -1, -118, 2, 106);
    cairo_move_to(cairo, -52, -12);
    cairo_line_to(cairo, 58, -14);
    cairo_line_to(cairo, 42, 0);
    cairo_line_to(cairo, -46, 0);
    cairo_fill(cairo);
}

void scenery_draw_boat(cairo_t *cairo, double seconds)
{
    cairo_save(cairo);
    cairo_translate(cairo, drift(330, 34, seconds), 655);
    cairo_rotate(cairo, 0.025 * sin(1.3 * seconds));
    trace_boat(cairo, 0xfff3e0, 1);
    cairo_scale(cairo, 1, -0.5);
    trace_boat(cairo, 0xffd9c0, 0.25);
    cairo_restore(cairo);
}
