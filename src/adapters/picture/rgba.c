#include "adapters/picture/rgba.h"

#include "base/tone_map.h"

#include <stdlib.h>

struct copying {
    struct tone_map map;
    float channels[4][FRAME_MAX_SIDE]; /* one row, from 0 to 1 */
};

static void split_row(const struct rgba_rows *rows, int y, int width, struct copying *copying)
{
    const uint8_t *narrow = rows->data + y * rows->stride;
    const uint16_t *wide = (const uint16_t *)narrow;
    float scale = 1.0F / (float)((1 << rows->bits) - 1), *alpha = copying->channels[3];
    for (int i = 3; i >= 0; i--) {
        for (int x = 0, at = rows->blue_first && i < 3 ? 2 - i : i; x < width; x++, at += 4) {
            float level = (float)(rows->bits > 8 ? wide[at] : narrow[at]) * scale;
            if (rows->premultiplied && i < 3 && alpha[x] > 0)
                level /= alpha[x];
            copying->channels[i][x] = level < 1 ? level : 1;
        }
    }
}

bool rgba_copy(const struct rgba_rows *rows, struct picture *picture, struct error *error)
{
    struct copying *copying = error_allocate(sizeof *copying, error);
    if (!copying)
        return false;
    bool hdr = tone_map_is_hdr(rows->transfer);
    if (hdr)
        tone_map_init(&copying->map, rows->primaries, rows->transfer, 0);
    float *const rgb[] = {copying->channels[0], copying->channels[1], copying->channels[2]};
    int width = picture->shape.width;
    uint8_t *bgra = picture->pixels.data;
    for (int y = 0; y < picture->shape.height; y++, bgra += 4 * width) {
        split_row(rows, y, width, copying);
        for (int i = 0; i < 4; i++)
            for (int x = 0; x < width; x++)
                bgra[4 * x + i] =
                    (uint8_t)(int)(copying->channels[i < 3 ? 2 - i : 3][x] * 255 + 0.5F);
        if (hdr)
            tone_map_row(&copying->map, rgb, width, bgra);
    }
    free(copying);
    return true;
}
