#include "lit_scene.h"

#include "base/numbers.h"
#include "base/random.h"

#include <math.h>

enum { NOBODY = 0, DAYLIGHT = 1 }; /* in place of colours */

static bool in_oval(double x, double y, double half_width, double half_height)
{
    return x * x / (half_width * half_width) + y * y / (half_height * half_height) < 1;
}

static uint32_t person_at(const struct lit_scene *scene, double x, double y)
{
    x -= 0.5 + scene->shift;
    if (scene->empty)
        return NOBODY;
    if (in_oval(fabs(x) - 0.04, y - 0.35, 0.018, 0.022))
        return 0xb8b4b0;
    if (in_oval(x, y - 0.38, 0.11, 0.27))
        return y < 0.19 ? 0x241c18 : scene->skin;
    return in_oval(x, y - 1.1, 0.27, 0.48) ? scene->shirt : NOBODY;
}

static uint32_t room_at(const struct lit_scene *scene, double x, double y)
{
    static const uint32_t books[] = {0xa03030, 0x304890, 0xd0c060, 0x387848, 0x303030, 0xb0b0b8};
    if (scene->window && fabs(x - 0.5) < 0.24 && y < 0.6)
        return DAYLIGHT;
    if (!scene->bare && x > 0.8 && x < 0.93 && y > 0.2 && y < 0.5)
        return 0xf5f5f5;
    if (!scene->bare && x < 0.2 && y > 0.1 && fmod(y, 0.23) > 0.05)
        return books[((int)(x * 40) + (int)(y / 0.23)) % COUNT_OF(books)];
    return scene->wall;
}

static void draw_row(const struct lit_scene *scene, double time, struct picture picture, int row,
                     uint64_t *random)
{
    double down = (row + 0.5) / picture.height, gains[2][3];
    double lamp =
        1 + scene->flicker * sin(2 * M_PI * scene->hertz * (time + down * scene->readout));
    for (int i = 0; i < 6; i++)
        gains[i / 3][i % 3] =
            pow(lamp * scene->light[i % 3] * (i / 3 ? 1 - scene->shade : 1), 1 / 2.2);
    for (int column = 0; column < picture.width; column++) {
        double x = (column + 0.5) / picture.width, y = down + scene->tilt;
        uint32_t person = person_at(scene, x, y), colour = person ? person : room_at(scene, x, y);
        double shading = colour == scene->wall ? 1 - 0.1 * x - 0.1 * y * y : 1;
        uint8_t *pixel = picture_pixel(picture, column, row);
        for (int i = 0; i < 3; i++) {
            int level = (int)((colour >> 8 * i & 0xff) * shading * gains[person != 0][i] + 0.5);
            level += random_below(random, 2 * scene->noise + 1) - scene->noise;
            pixel[i] = (uint8_t)(colour == DAYLIGHT ? 255 : clamp_int(level, 0, 255));
        }
        pixel[3] = (uint8_t)(column + row);
    }
}

void lit_scene_draw(const struct lit_scene *scene, double time, struct picture picture,
                    float people[PEOPLE_ROWS][PEOPLE_COLUMNS])
{
    uint64_t random = (uint64_t)(time * 1000);
    for (int row = 0; row < picture.height; row++)
        draw_row(scene, time, picture, row, &random);
    for (int row = 0; row < PEOPLE_ROWS; row++)
        for (int column = 0; column < PEOPLE_COLUMNS; column++)
            people[row][column] = person_at(scene, (column + 0.5) / PEOPLE_COLUMNS,
                                            (row + 0.5) / PEOPLE_ROWS + scene->tilt) != NOBODY
                                      ? 1.0F
                                      : 0.0F;
}
