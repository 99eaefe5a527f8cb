#include "reference/backdrop.h"

#include "base/numbers.h"
#include "filter/kinds/backdrop/backdrop.h"

#include <math.h>
#include <stdlib.h>

double scene_limited(double share)
{
    return fmin(fmax(share, 0), 1);
}

struct colour colour_added(struct colour a, double factor, struct colour b)
{
    for (int i = 0; i < 4; i++)
        a.of[i] += factor * b.of[i];
    return a;
}

double colour_product(struct colour a, struct colour b)
{
    return a.of[0] * b.of[0] + a.of[1] * b.of[1] + a.of[2] * b.of[2];
}

struct colour colour_of_number(double rrggbb)
{
    int number = (int)rrggbb;
    return (struct colour){{number & 255, number >> 8 & 255, number >> 16 & 255, 1}};
}

struct colour scene_colour(const struct scene *scene, int x, int y)
{
    const uint8_t *pixel = picture_pixel(scene->picture, x, y);
    return (struct colour){{pixel[0], pixel[1], pixel[2], 1}};
}

double scene_cover(const struct scene *scene, int x, int y)
{
    int width = scene->picture.width, row = clamp_int(y, 0, scene->picture.height - 1);
    return scene->mask[row * mask_pitch(width) + clamp_int(x, 0, width - 1)] / 255.0;
}

double scene_opacity(const struct scene *scene, int x, int y)
{
    return scene->transparent ? picture_pixel(scene->picture, x, y)[3] / 255.0 : 1;
}

static void store(struct colour colour, uint8_t *pixel)
{
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)nearbyint(255 * scene_limited(colour.of[i] / 255));
}

/* Interpolates between the middles of cells, in 256ths, across or down. */
static struct colour between_cells(struct picture cells, int cell, int x, int y, bool across)
{
    double place = fmax(floor((((across ? x : y) + 0.5) / cell - 0.5) * 256) / 256, 0);
    int first = (int)place;
    const uint8_t *before = picture_pixel(cells, across ? first : x, across ? y : first);
    const uint8_t *after = picture_pixel(cells, across ? first + 1 : x, across ? y : first + 1);
    struct colour colour = {{0}};
    for (int i = 0; i < 3; i++)
        colour.of[i] = floor(before[i] + (place - first) * (after[i] - before[i]) + 0.5);
    return colour;
}

struct colour blurred_at(struct blurred blurred, int x, int y)
{
    return between_cells(blurred.rows, blurred.cell, x, y, false);
}

static struct picture allocate(int width, int height)
{
    return (struct picture){calloc((size_t)width * (size_t)height, 4), width, height};
}

static struct colour smoothed(const struct colour *cells, struct picture grid, int x, int y,
                              double sigma)
{
    int radius = (int)ceil(3 * sigma);
    struct colour sum = {{0}};
    for (int row = max_int(y - radius, 0); row <= min_int(y + radius, grid.height - 1); row++)
        for (int i = max_int(x - radius, 0); i <= min_int(x + radius, grid.width - 1); i++)
            sum = colour_added(sum, exp(-pow(hypot(i - x, row - y) / sigma, 2) / 2),
                               cells[row * grid.width + i]);
    return colour_added((struct colour){{0}}, 1 / (sum.of[3] + 1e-30), sum);
}

static struct colour weighed(const struct scene *scene, weighing *weigh, int x, int top)
{
    struct colour mean = {{0}};
    double cover = 0, opacity = 1;
    for (int y = top; y < top + 4; y++) {
        mean = colour_added(mean, 0.25, scene_colour(scene, x, y));
        cover += scene_cover(scene, x, y) / 4;
        opacity = fmin(opacity, scene_opacity(scene, x, y));
    }
    return colour_added((struct colour){{0}}, weigh(scene, mean, cover) * opacity, mean);
}

struct blurred scene_blur(const struct scene *scene, double share, weighing *weigh,
                          struct colour (*adjust)(const struct scene *scene, struct colour means))
{
    int width = scene->picture.width, height = scene->picture.height, cell = 4;
    int shorter = min_int(width, height);
    while (width > 512 * cell || shorter > 150 * cell ||
           (cell < 256 && share * shorter >= 4 * cell))
        cell *= 2;
    struct picture grid = allocate(divide_up(width, cell), divide_up(height, cell));
    int count = grid.width * grid.height;
    struct colour *cells = calloc((size_t)count, sizeof *cells);
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < cell * cell / 4; k++) {
            int x = i % grid.width * cell + k % cell, top = i / grid.width * cell + k / cell * 4;
            cells[i] = colour_added(cells[i], 4.0 / (cell * cell), weighed(scene, weigh, x, top));
        }
        cells[i] = adjust(scene, cells[i]);
    }
    double sigma = sqrt(fmax(pow(share * shorter / cell, 2) - 0.25, 0.55));
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++)
            store(smoothed(cells, grid, x, y, sigma), picture_pixel(grid, x, y));
    struct picture rows = allocate(width, grid.height);
    for (int y = 0; y < rows.height; y++)
        for (int x = 0; x < width; x++)
            store(between_cells(grid, cell, x, y, true), picture_pixel(rows, x, y));
    free(cells);
    free(grid.pixels);
    return (struct blurred){rows, cell};
}

struct colour scene_nearby(const struct scene *scene, int x, int y, bool person)
{
    int reach = 4 * divide_up(min_int(scene->picture.width, scene->picture.height), 720);
    struct colour sum = colour_added((struct colour){{0}}, 1e-3, scene_colour(scene, x, y));
    for (int down = y - reach; down <= y + reach; down += 2 * reach) {
        for (int across = x - reach; across <= x + reach; across += 2 * reach) {
            double cover = scene_cover(scene, across, down);
            sum = colour_added(sum, pow(person ? cover * cover : 1 - cover, 4),
                               scene_colour(scene, across, down));
        }
    }
    for (int i = 0; i < 3; i++)
        sum.of[i] /= sum.of[3];
    return sum;
}

struct colour scene_unmix(struct colour own, struct colour person, struct colour room, double cover,
                          double slack)
{
    struct colour way = colour_added(room, -1, person), offset = colour_added(own, -1, person);
    double share =
        (colour_product(offset, way) + 1000 * (1 - cover)) / (colour_product(way, way) + 1000);
    share = scene_limited(fmin(share, slack * (1 - cover)));
    struct colour rest = colour_added(offset, -share, way);
    rest.of[3] = share;
    return rest;
}

void scene_lay_over(struct colour person, double cover, double behind, struct colour blur,
                    uint8_t *pixel)
{
    if (behind == BACKDROP_TRANSPARENT) {
        pixel[3] = (uint8_t)nearbyint(255 * cover);
        store(pixel[3] ? person : (struct colour){{0}}, pixel);
        return;
    }
    struct colour back = behind == BACKDROP_BLURRED ? blur : colour_of_number(behind);
    store(colour_added(back, cover, colour_added(person, -1, back)), pixel);
    pixel[3] = 255;
}
