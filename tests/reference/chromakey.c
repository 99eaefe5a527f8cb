#include "reference/backdrop.h"

#include <math.h>
#include <stdlib.h>

enum { COLOR, SIMILARITY, SPILL, BEHIND };
enum { ACROSS = 32, DOWN = 16 }; /* samples */

static const double narrowness = 0.577;
static const struct colour none = {{0}}, luma = {{0.114, 0.587, 0.299}};

struct screen {
    bool found;
    struct colour colour;
};

/* A colour's direction away from gray. */
static struct colour hue_of(struct colour colour)
{
    const struct colour gray = {{1, 1, 1}};
    struct colour away = colour_added(colour, -colour_product(colour, gray) / 3, gray);
    return colour_added(none, 1 / sqrt(colour_product(away, away) + 1e-6), away);
}

/* How far a colour goes in the direction of another's hue, less what it goes aside. */
static double strength_of(struct colour key, struct colour colour, double aside_factor)
{
    const struct colour along = hue_of(key);
    const double *hue = along.of;
    struct colour across = {{hue[2] - hue[1], hue[0] - hue[2], hue[1] - hue[0]}};
    return colour_product(colour, along) -
           aside_factor * fabs(colour_product(colour, across)) / sqrt(3);
}

static double brightness_of(struct colour colour)
{
    return fmax(fmax(colour.of[0], colour.of[1]), colour.of[2]) + 32;
}

static struct colour mean_near(const struct scene *scene, int searched, struct colour key,
                               double aside_factor, double purity)
{
    struct colour sum = none;
    for (int i = 0; i < ACROSS * DOWN; i++) {
        struct colour sample =
            scene_colour(scene, (2 * (i % ACROSS) + 1) * scene->picture.width / (2 * ACROSS),
                         (2 * (i / ACROSS) + 1) * searched / (2 * DOWN));
        if (strength_of(key, sample, aside_factor) > 0 &&
            strength_of(key, sample, 0) > purity * brightness_of(sample))
            sum = colour_added(sum, 1, sample);
    }
    struct colour mean = colour_added(none, 1 / fmax(sum.of[3], 1), sum);
    mean.of[3] = sum.of[3] / (ACROSS * DOWN);
    return mean;
}

static struct colour search(const struct scene *scene, int searched, double hint, double purity)
{
    struct colour rough = mean_near(scene, searched, colour_of_number(hint), 1.2, purity);
    return mean_near(scene, searched, rough, 3, purity);
}

static struct screen find(const struct scene *scene, double given)
{
    int height = scene->picture.height;
    if (given >= 0) {
        struct colour near = search(scene, height, given, 0.15);
        return (struct screen){true, near.of[3] >= 0.04 ? near : colour_of_number(given)};
    }
    struct colour green = search(scene, 2 * height / 3, 0x00ff40, 0.22);
    struct colour blue = search(scene, 2 * height / 3, 0x0055ff, 0.3);
    struct colour best = blue.of[3] > green.of[3] ? blue : green;
    return (struct screen){best.of[3] >= 0.3, best};
}

static double weigh(const struct scene *scene, struct colour own, double cover)
{
    (void)cover;
    const struct screen *screen = scene->guide;
    struct colour key = screen->colour;
    if (!screen->found)
        return 1;
    double light = brightness_of(own) / brightness_of(key);
    double purity = strength_of(key, own, narrowness) / strength_of(key, key, 0) / light;
    return pow(scene_limited((purity - 0.6) / 0.3) * light, 2);
}

static struct colour adjust(const struct scene *scene, struct colour means)
{
    const struct screen *screen = scene->guide;
    struct colour key = screen->colour;
    key.of[3] = 1;
    return colour_added(means, screen->found ? 2e-3 : 0, key);
}

static double rough_cover(struct colour key, struct colour own, struct colour lit,
                          double similarity)
{
    double strength = strength_of(key, own, narrowness) /
                      fmax(strength_of(key, lit, narrowness), 0.2 * strength_of(key, key, 0));
    double purity = strength / fmax(brightness_of(own) / brightness_of(lit), 0.55);
    double clear = 1 - similarity / 2;
    return scene_limited(
        fmin((clear - strength) / (0.77 * clear), 3 * (0.9 - similarity / 3 - purity)));
}

static struct colour without_spill(struct colour key, struct colour colour, double cover,
                                   double spill)
{
    const struct colour hue = hue_of(key), gray = {{1, 1, 1}};
    struct colour removal = colour_added(hue, -fmin(fmin(hue.of[0], hue.of[1]), hue.of[2]), gray);
    removal = colour_added(removal, -0.3 * colour_product(removal, luma), gray);
    double strength = strength_of(key, colour, narrowness * scene_limited(8 * cover - 7));
    return colour_added(colour, -spill * fmax(strength, 0), removal);
}

static void make_pixel(const struct scene *scene, const struct value *values, struct colour lit,
                       int x, int y, uint8_t *pixel)
{
    const struct screen *screen = scene->guide;
    double cover = (4 * scene_cover(scene, x, y) + scene_cover(scene, x - 1, y) +
                    scene_cover(scene, x + 1, y) + scene_cover(scene, x, y - 1) +
                    scene_cover(scene, x, y + 1)) /
                   8;
    struct colour near = scene_nearby(scene, x, y, true);
    struct colour rest = scene_unmix(scene_colour(scene, x, y), near, lit, cover, 16);
    double trust = scene_limited(near.of[3]) * scene_limited(10 * cover) /
                   (1 + colour_product(rest, rest) / 2000);
    double rough = cover;
    cover = scene_limited((cover - 0.08) / 0.92);
    cover += trust * (scene_limited((0.96 - rest.of[3]) / 0.93) - cover);
    struct colour person = colour_added(near, scene_limited(2 * cover), rest);
    double gray = nearbyint(colour_product(lit, luma));
    scene_lay_over(without_spill(screen->colour, person, rough, values[SPILL].number),
                   cover * scene_opacity(scene, x, y), values[BEHIND].number,
                   (struct colour){{gray, gray, gray}}, pixel);
}

void reference_chromakey(const struct value *values, struct picture picture, bool transparent,
                         uint8_t *result)
{
    int pitch = mask_pitch(picture.width);
    uint8_t *mask = calloc((size_t)pitch, (size_t)picture.height);
    struct screen screen;
    struct scene scene = {picture, mask, transparent, &screen};
    screen = find(&scene, values[COLOR].number);
    struct blurred plate = scene_blur(&scene, 0.03, weigh, adjust);
    for (int y = 0; screen.found && y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            mask[y * pitch + x] = (uint8_t)nearbyint(
                255 * rough_cover(screen.colour, scene_colour(&scene, x, y),
                                  blurred_at(plate, x, y / 4 * 4 + 2), values[SIMILARITY].number));
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++, result += 4)
            make_pixel(&scene, values, blurred_at(plate, x, y), x, y, result);
    free(plate.rows.pixels);
    free(mask);
}
