#include "sink/placeholder.h"

#include <cairo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BACKGROUND = 44, SIGN = 150, NO_COLOUR = 128 };

static void stroke_slash(cairo_t *pen, cairo_operator_t effect, double width)
{
    cairo_set_operator(pen, effect);
    cairo_set_line_width(pen, width);
    cairo_move_to(pen, -10, -10);
    cairo_line_to(pen, 10, 10);
    cairo_stroke(pen);
}

/* Coordinates are in hundredths of the frame's shorter side, from its middle. */
static void draw_sign(cairo_t *pen)
{
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_width(pen, 3);
    cairo_rectangle(pen, -11, -6, 14.5, 12);
    cairo_move_to(pen, 7.5, -1.5);
    cairo_line_to(pen, 11.5, -4.5);
    cairo_line_to(pen, 11.5, 4.5);
    cairo_line_to(pen, 7.5, 1.5);
    cairo_close_path(pen);
    cairo_stroke_preserve(pen);
    cairo_fill(pen);
    stroke_slash(pen, CAIRO_OPERATOR_CLEAR, 4.5);
    stroke_slash(pen, CAIRO_OPERATOR_OVER, 1.8);
}

/* The picture is gray, so formats differ only in where the brightness goes. */
static void paint(uint8_t *data, struct frame_shape shape, cairo_surface_t *mask)
{
    size_t row_bytes = frame_shape_layout(shape).planes[0].row_bytes;
    size_t step = row_bytes / (size_t)shape.width;
    memset(data, NO_COLOUR, frame_shape_bytes(shape));
    for (int y = 0; y < shape.height; y++) {
        const uint8_t *cover =
            cairo_image_surface_get_data(mask) + y * cairo_image_surface_get_stride(mask);
        uint8_t *pixel = data + (size_t)y * row_bytes + (shape.format == PIXEL_UYVY);
        for (int x = 0; x < shape.width; x++, pixel += step) {
            int luma = BACKGROUND + (SIGN - BACKGROUND) * cover[x] / 255;
            *pixel = (uint8_t)luma;
            /* Red, green and blue have the full range, and alpha is opaque. */
            for (size_t i = 0; step > 2 && i < step; i++)
                pixel[i] = (uint8_t)(i < 3 ? ((luma - 16) * 255 + 109) / 219 : 255);
        }
    }
}

uint8_t *placeholder_draw(struct frame_shape shape, struct error *error)
{
    cairo_surface_t *mask = cairo_image_surface_create(CAIRO_FORMAT_A8, shape.width, shape.height);
    cairo_t *pen = cairo_create(mask);
    double unit = fmin(shape.width, shape.height) / 100;
    cairo_translate(pen, shape.width / 2.0, shape.height / 2.0);
    cairo_scale(pen, unit, unit);
    draw_sign(pen);
    cairo_surface_flush(mask);

    uint8_t *data = cairo_status(pen) ? NULL : malloc(frame_shape_bytes(shape));
    if (data)
        paint(data, shape, mask);
    else
        (void)error_memory(error);
    cairo_destroy(pen);
    cairo_surface_destroy(mask);
    return data;
}
