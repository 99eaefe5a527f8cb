#include "contents.h"

#include "base/random.h"

enum { NOISE, OPAQUE_NOISE, NEARLY_OPAQUE, FLAT, SATURATED, TWO_VALUED, RAMPS };

static int level_of(int kind, int x, int y, int channel, const int *picks, uint64_t *random)
{
    switch (kind) {
    case FLAT:
        return channel < 2 ? 255 * (picks[channel] % 2) : picks[channel];
    case SATURATED: /* areas of black and of white, with specks */
        return 255 * ((x / 23 + y / 17 + channel) % 2 ^ (random_below(random, 8) == 0));
    case TWO_VALUED:
        return picks[(channel + random_below(random, 2)) % 4];
    case RAMPS:
        return picks[channel] + x * (channel - 1) + y * (2 - channel) * 3;
    default:
        return channel == 3 && kind != NOISE ? 255 : random_below(random, 256);
    }
}

void contents_fill(struct picture picture, int kind, uint64_t *random)
{
    int picks[4];
    for (int i = 0; i < 4; i++)
        picks[i] = random_below(random, 256);
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            for (int channel = 0; channel < 4; channel++)
                picture_pixel(picture, x, y)[channel] =
                    (uint8_t)level_of(kind, x, y, channel, picks, random);
    /* Only the right and bottom edges are clear, which the replicated border makes count. */
    for (int i = 0; kind == NEARLY_OPAQUE && i < picture.width + picture.height; i++)
        picture_pixel(picture, i, picture.width + picture.height - 1 - i)[3] = 0;
}
