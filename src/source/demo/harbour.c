#include "source/demo/harbour.h"

#include "base/numbers.h"
#include "source/demo/scenery.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct harbour {
    int width, height;
    double scale;       /* pixels to a unit of the stage, which covers the frame */
    int shore;          /* the first row of water; at least 1 */
    uint8_t backdrop[]; /* the rows above it */
};

static cairo_t *begin_drawing(const struct harbour *harbour, uint8_t *pixels, int rows)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        pixels, CAIRO_FORMAT_ARGB32, harbour->width, rows, 4 * harbour->width);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_translate(cairo, harbour->width / 2.0, harbour->shore);
    cairo_scale(cairo, harbour->scale, harbour->scale);
    cairo_translate(cairo, -STAGE_WIDTH / 2.0, -STAGE_SHORE);
    return cairo;
}

struct harbour *harbour_create(int width, int height, struct error *error)
{
    int shore = max_int(height * STAGE_SHORE / STAGE_HEIGHT, 1);
    size_t bytes = (size_t)width * (size_t)shore * 4;
    struct harbour *harbour = error_allocate(sizeof *harbour + bytes, error);
    if (!harbour)
        return NULL;
    harbour->width = width;
    harbour->height = height;
    harbour->scale = fmax((double)width / STAGE_WIDTH, (double)height / STAGE_HEIGHT);
    harbour->shore = shore;

    cairo_t *cairo = begin_drawing(harbour, harbour->backdrop, shore);
    scenery_ink(cairo, 0x141a4a, 1);
    cairo_paint(cairo);
    scenery_draw_backdrop(cairo);
    cairo_destroy(cairo);
    return harbour;
}

void harbour_free(struct harbour **harbour)
{
    free(*harbour);
    *harbour = NULL;
}

/* Mixes a row with the water's own colour; `clarity` is out of 256. */
static void tint(uint8_t *restrict to, const uint8_t *restrict from, int pixels, int clarity)
{
    static const uint8_t water[4] = {0x48, 0x1c, 0x0e, 0xff};
    for (int i = 0; i < 4 * pixels; i += 4)
        for (int channel = 0; channel < 4; channel++)
            to[i + channel] = (uint8_t)((uint16_t)(from[i + channel] * clarity +
                                                   water[channel] * (256 - clarity)) >>
                                        8);
}

/* Each row of water is a row from above the shore, shifted by the waves. */
static void mirror_in_water(const struct harbour *harbour, double seconds, uint8_t *pixels)
{
    size_t pitch = 4 * (size_t)harbour->width;
    for (int y = harbour->shore; y < harbour->height; y++) {
        double depth = (y - harbour->shore) / harbour->scale, phase = 9 * sqrt(depth + 4);
        double wave = sin(phase - 2.1 * seconds) + 0.6 * sin(2.3 * phase + 1.4 * seconds);
        double swell = (0.8 + 0.035 * depth) * harbour->scale;
        int seen = (int)(1.35 * (y - harbour->shore) + 0.7 * swell * cos(phase - seconds));
        const uint8_t *from =
            pixels + pitch * (size_t)clamp_int(harbour->shore - 1 - seen, 0, harbour->shore - 1);
        uint8_t *to = pixels + pitch * (size_t)y;

        int clarity = (int)(200 - 0.35 * depth + 7 * wave);
        size_t shift = (size_t)min_int((int)fabs(wave * swell), harbour->width);
        size_t rest = (size_t)harbour->width - shift, uncovered = wave > 0 ? 0 : 4 * rest;
        tint(to + (wave > 0 ? 4 * shift : 0), from + (wave > 0 ? 0 : 4 * shift), (int)rest,
             clarity);
        tint(to + uncovered, from + uncovered, (int)shift, clarity);
    }
}

void harbour_draw(const struct harbour *harbour, double seconds, uint8_t *pixels)
{
    memcpy(pixels, harbour->backdrop, (size_t)harbour->width * (size_t)harbour->shore * 4);
    cairo_t *cairo = begin_drawing(harbour, pixels, harbour->shore);
    scenery_draw_fair(cairo, seconds);
    cairo_destroy(cairo);

    mirror_in_water(harbour, seconds, pixels);
    cairo = begin_drawing(harbour, pixels, harbour->height);
    scenery_draw_boat(cairo, seconds);
    cairo_destroy(cairo);
}
