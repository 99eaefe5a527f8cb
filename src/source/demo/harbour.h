/* The demo's scene: a harbour at dusk, with smooth skies, hard edges and hairlines. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct harbour;

struct harbour *harbour_create(int width, int height, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void harbour_free(struct harbour **harbour);

/* Fills an opaque BGRA frame with the scene as it is after `seconds`. */
void harbour_draw(const struct harbour *harbour, double seconds, uint8_t *pixels);
