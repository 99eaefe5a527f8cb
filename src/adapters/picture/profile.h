/* ICC colour profiles. Pixels are filtered as they are stored, so a written picture needs the
 * profile of the one that was read to look the same. */
#pragma once

#include "adapters/picture/format.h"

/* These are the CIE x and y of white, red, green and blue. */
struct primaries {
    double xy[8];
};

/* Gives the primaries for a code of ITU-T H.273, or those of sRGB if it is unknown. */
struct primaries profile_primaries(int code);

/* Makes a profile for a file that describes its colours with numbers. Makes no profile where those
 * are as good as sRGB. `gamma` is the exponent that gives light, or 0 for the curve of sRGB. */
bool profile_make(struct picture *picture, struct primaries primaries, double gamma,
                  struct error *error);

/* Makes a profile from codes of ITU-T H.273. A profile that the picture has already stays, unless
 * the codes mean HDR: that is tone-mapped to ordinary colours, and so needs none. */
bool profile_follow_codes(struct picture *picture, int primaries, int transfer,
                          struct error *error);

/* Turns CMYK into colours: through the picture's profile, which it then removes, since no output
 * holds inks; or without a profile, by subtracting the inks from white. */
struct cmyk {
    void *transform;
};

struct cmyk cmyk_open(struct picture *picture);
/* Works in place, on 4 bytes a pixel, and gives opaque BGRA. */
void cmyk_to_bgra(struct cmyk cmyk, uint8_t *pixels, size_t count);
void cmyk_close(struct cmyk cmyk);
