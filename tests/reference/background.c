#include "reference/backdrop.h"

#include <math.h>
#include <stdlib.h>

enum { MODE, STRENGTH, MARGIN };

static double weigh(const struct scene *scene, struct colour colour, double cover)
{
    (void)scene, (void)colour;
    return pow(1 - cover, 4);
}

static struct colour adjust(const struct scene *scene, struct colour means)
{
    (void)scene;
    return colour_added((struct colour){{0}}, 0.02 + pow(means.of[3], 4), means);
}

/* Gives a new mask with the most cover along a line through each pixel, or the least. */
static uint8_t *spread(const struct scene *scene, int across, int down, int steps, bool least)
{
    int pitch = mask_pitch(scene->picture.width);
    uint8_t *mask = calloc((size_t)pitch, (size_t)scene->picture.height);
    for (int y = 0; y < scene->picture.height; y++) {
        for (int x = 0; x < scene->picture.width; x++) {
            double cover = least;
            for (int i = -steps; i <= steps; i++) {
                int column = x + i * across, row = y + i * down;
                if (column >= 0 && column < scene->picture.width && row >= 0 &&
                    row < scene->picture.height)
                    cover = (least ? fmin : fmax)(cover, scene_cover(scene, column, row));
            }
            mask[y * pitch + x] = (uint8_t)lround(255 * cover);
        }
    }
    return mask;
}

static struct colour person_at(const struct scene *scene, int x, int y)
{
    struct colour own = scene_colour(scene, x, y), person = scene_nearby(scene, x, y, true);
    double cover = scene_cover(scene, x, y);
    struct colour rest = scene_unmix(own, person, scene_nearby(scene, x, y, false), cover, 4);
    return scene->transparent ? own : colour_added(person, scene_limited(2 * cover), rest);
}

void reference_background(const struct value *values, struct picture picture, const uint8_t *mask,
                          bool transparent, uint8_t *result)
{
    struct scene scene = {picture, mask, transparent, NULL};
    int margin = (int)values[MARGIN].number, diagonal = (int)(0.3 * abs(margin));
    int straight = abs(margin) - 2 * diagonal;
    const int lines[4][3] = {
        {1, 0, straight}, {0, 1, straight}, {1, 1, diagonal}, {1, -1, diagonal}};
    uint8_t *masks[4];
    for (int i = 0; i < 4; i++)
        scene.mask = masks[i] = spread(&scene, lines[i][0], lines[i][1], lines[i][2], margin < 0);

    struct blurred blur = scene_blur(&scene, values[STRENGTH].number / 100, weigh, adjust);
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++, result += 4)
            scene_lay_over(person_at(&scene, x, y),
                           scene_cover(&scene, x, y) * scene_opacity(&scene, x, y),
                           values[MODE].number, blurred_at(blur, x, y), result);
    free(blur.rows.pixels);
    for (int i = 0; i < 4; i++)
        free(masks[i]);
}
