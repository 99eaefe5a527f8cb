/* The things in the harbour, drawn on a stage of fixed size. */
#pragma once

#include <cairo.h>

enum { STAGE_WIDTH = 1280, STAGE_HEIGHT = 720, STAGE_SHORE = 510 };

/* Draws all that stands still above the shore. */
void scenery_draw_backdrop(cairo_t *cairo);
/* Draws what moves above the shore, and so is mirrored in the water. */
void scenery_draw_fair(cairo_t *cairo, double seconds);
void scenery_draw_boat(cairo_t *cairo, double seconds);

/* `colour` is 0xRRGGBB. */
void scenery_ink(cairo_t *cairo, unsigned colour, double opacity);
