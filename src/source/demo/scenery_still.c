#include "base/numbers.h"
#include "base/random.h"
#include "source/demo/scenery.h"

#include <math.h>
#include <stdbool.h>

struct stop {
    double at;
    unsigned colour;
    double opacity;
};

static double channel(unsigned colour, int shift)
{
    return (colour >> shift & 255) / 255.0;
}

void scenery_ink(cairo_t *cairo, unsigned colour, double opacity)
{
    cairo_set_source_rgba(cairo, channel(colour, 16), channel(colour, 8), channel(colour, 0),
                          opacity);
}

/* Fills the path, and frees the gradient. */
static void fill_gradient(cairo_t *cairo, cairo_pattern_t *gradient, const struct stop *stops,
                          int count)
{
    for (const struct stop *stop = stops; stop < stops + count; stop++)
        cairo_pattern_add_color_stop_rgba(gradient, stop->at, channel(stop->colour, 16),
                                          channel(stop->colour, 8), channel(stop->colour, 0),
                                          stop->opacity);
    cairo_set_source(cairo, gradient);
    cairo_fill(cairo);
    cairo_pattern_destroy(gradient);
}

static void draw_sky(cairo_t *cairo, uint64_t *random)
{
    static const struct stop dusk[] = {{0, 0x141a4a, 1},
                                       {0.3, 0x43307e, 1},
                                       {0.55, 0xb2508c, 1},
                                       {0.75, 0xf7876a, 1},
                                       {1, 0xffd98e, 1}};
    cairo_rectangle(cairo, 0, 0, STAGE_WIDTH, STAGE_HEIGHT);
    fill_gradient(cairo, cairo_pattern_create_linear(0, 0, 0, 450), dusk, COUNT_OF(dusk));

    for (int i = 0; i < 260; i++) {
        double x = random_unit(random) * STAGE_WIDTH, depth = pow(random_unit(random), 1.6);
        scenery_ink(cairo, 0xffffff, 0.9 * (1 - depth));
        cairo_arc(cairo, x, depth * 240, 0.5 + 1.2 * pow(random_unit(random), 4), 0, 2 * M_PI);
        cairo_fill(cairo);
    }

    static const struct stop sun[] = {{0, 0xfffbe6, 1},
                                      {0.19, 0xffefb0, 1},
                                      {0.2, 0xffd98e, 0.7},
                                      {0.45, 0xffb070, 0.28},
                                      {1, 0xff9070, 0}};
    const double x = 690, y = 368, glow = 290;
    cairo_arc(cairo, x, y, glow, 0, 2 * M_PI);
    fill_gradient(cairo, cairo_pattern_create_radial(x, y, 0, x, y, glow), sun, COUNT_OF(sun));
}

/* A ridge that is `height` at the sides of the stage and opens into a valley for the sun. */
static void draw_ridge(cairo_t *cairo, double foot, double height, unsigned colour, double seed)
{
    cairo_move_to(cairo, 0, STAGE_SHORE);
    for (int x = 0; x <= STAGE_WIDTH; x += 2) {
        double rough = 0;
        for (int octave = 0; octave < 6; octave++)
            rough += (1 - fabs(sin(x * 0.006 * pow(2.13, octave) + seed * (octave + 1)))) /
                     pow(2.1, octave);
        double valley = 1 - 0.8 * exp(-pow((x - 690) / 230.0, 2));
        cairo_line_to(cairo, x, foot - height * valley * (0.35 + 0.55 * rough));
    }
    cairo_line_to(cairo, STAGE_WIDTH, STAGE_SHORE);
    const struct stop haze[] = {{0, colour, 1}, {1, 0xd9768a, 1}};
    fill_gradient(cairo, cairo_pattern_create_linear(0, foot - height, 0, foot + 130), haze, 2);
}

static void draw_building(cairo_t *cairo, uint64_t *random, double left, int width, int height,
                          unsigned colour)
{
    static const unsigned lamps[] = {0xffd27a, 0xffe9b8, 0xffb85c, 0x9fe3ff};
    double top = STAGE_SHORE - height;
    scenery_ink(cairo, colour, 1);
    cairo_rectangle(cairo, left, top, width, height);
    cairo_rectangle(cairo, left + 5, top - 5, width - 10, 5);
    if (height > 120)
        cairo_rectangle(cairo, left + round(width / 2.0), top - 32, 1, 27);
    cairo_fill(cairo);

    /* Panes of several sizes, so that each filter size takes away some and keeps others. */
    int pane = 2 + random_below(random, 3);
    for (int y = 6; y < height - 8; y += pane + 4) {
        for (int x = 4; x + pane <= width - 3; x += pane + 3) {
            bool lit = random_unit(random) < 0.5;
            scenery_ink(cairo, lamps[random_below(random, COUNT_OF(lamps))], lit ? 0.95 : 0.1);
            cairo_rectangle(cairo, left + x, top + y, pane, pane + 1);
            cairo_fill(cairo);
        }
    }
}

static void draw_street(cairo_t *cairo, uint64_t *random, double tallest, unsigned colour)
{
    for (int left = -10; left < 440;) {
        int width = 24 + random_below(random, 26);
        double downtown = 0.3 + 0.7 * exp(-pow((left - 190) / 170.0, 2));
        draw_building(cairo, random, left, width,
                      (int)(tallest * downtown * (0.5 + 0.5 * random_unit(random))), colour);
        left += width + random_below(random, 7);
    }
}

static void draw_bridge(cairo_t *cairo)
{
    const double deck = STAGE_SHORE - 26, top = deck - 118;
    scenery_ink(cairo, 0x231a45, 1);
    cairo_set_line_width(cairo, 0.8);
    for (int pylon = 570; pylon < 900; pylon += 240) {
        for (int cable = -9; cable <= 9; cable++) {
            cairo_move_to(cairo, pylon, top + 50 - 5 * fabs((double)cable));
            cairo_line_to(cairo, pylon + 13 * cable, deck);
        }
        cairo_stroke(cairo);
        cairo_rectangle(cairo, pylon - 3, top, 6, STAGE_SHORE - top);
        cairo_fill(cairo);
    }
    cairo_rectangle(cairo, 430, deck, 530, 6);
    cairo_rectangle(cairo, 0, STAGE_SHORE - 6, 470, 6);
    cairo_rectangle(cairo, 930, STAGE_SHORE - 12, 350, 12);
    cairo_rectangle(cairo, 945, deck, 15, 26);
    cairo_fill(cairo);
}

static void draw_firs(cairo_t *cairo, uint64_t *random)
{
    scenery_ink(cairo, 0x1b1738, 1);
    for (int x = 955; x < STAGE_WIDTH + 10; x += 6 + random_below(random, 9)) {
        double height = 22 + 30 * random_unit(random);
        for (int tier = 0; tier < 5; tier++) {
            double spread = height * (0.09 + 0.04 * tier);
            cairo_move_to(cairo, x, STAGE_SHORE - 8 - height * (1 - 0.17 * tier));
            cairo_rel_line_to(cairo, spread, height * 0.32);
            cairo_rel_line_to(cairo, -2 * spread, 0);
        }
        cairo_fill(cairo);
    }
}

void scenery_draw_backdrop(cairo_t *cairo)
{
    uint64_t random = 7;
    draw_sky(cairo, &random);
    draw_ridge(cairo, 440, 170, 0x7d4b94, 1.3);
    draw_ridge(cairo, 480, 135, 0x4f3379, 4.1);
    draw_street(cairo, &random, 270, 0x35265f);
    draw_street(cairo, &random, 165, 0x1b1738);
    draw_bridge(cairo);
    draw_firs(cairo, &random);
}
