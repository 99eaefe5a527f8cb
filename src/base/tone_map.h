/* Turns HDR and wide-gamut colours into those of an ordinary screen: BT.709 with a gamma of 2.4.
 * Primaries and transfers are the codes of ITU-T H.273. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TONE_MAP_STEPS = 4096 };

/* Constant once made, so any thread may use it. Light is in units of HDR's white, 203 nits. */
struct tone_map {
    float light[TONE_MAP_STEPS];    /* for each step of the signal */
    float mix[3][3];                /* from the source's primaries to the screen's */
    float peak;                     /* the light that becomes white */
    uint8_t levels[TONE_MAP_STEPS]; /* for each step of the square root of the screen's light */
};

/* Tells whether the transfer is PQ or HLG. */
bool tone_map_is_hdr(int transfer);
/* Tells whether such colours would look wrong if they were shown as they are. */
bool tone_map_is_needed(int primaries, int transfer);

/* `peak_nits` is the brightest light in a PQ picture, or 0 if that is unknown. */
void tone_map_init(struct tone_map *map, int primaries, int transfer, double peak_nits);

/* Takes rows of red, green and blue from 0 to 1. Leaves the alpha of `bgra` as it is. */
void tone_map_row(const struct tone_map *map, float *const rgb[3], int width, uint8_t *bgra);
