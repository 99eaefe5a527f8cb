/* `background` and `chromakey` in plain C, with a blur, a colour or nothing behind the person. */
#pragma once

#include "reference/reference.h"

/* `mask` has rows of mask_pitch() bytes. `transparent` is whether the picture's alpha counts. */
void reference_background(const struct value *values, struct picture picture, const uint8_t *mask,
                          bool transparent, uint8_t *result);
/* For a first frame. */
void reference_chromakey(const struct value *values, struct picture picture, bool transparent,
                         uint8_t *result);

/* ---- What those two share ---- */

/* Blue, green, red, and a weight where one is needed. */
struct colour {
    double of[4];
};

struct scene {
    struct picture picture;
    const uint8_t *mask;
    bool transparent;
    const void *guide; /* the filter's own */
};

/* A blur of the room: rows as wide as the picture, each for `cell` of its rows. */
struct blurred {
    struct picture rows;
    int cell;
};

double scene_limited(double share);
/* Gives a + factor * b. */
struct colour colour_added(struct colour a, double factor, struct colour b);
/* It leaves the weights out. */
double colour_product(struct colour a, struct colour b);
struct colour colour_of_number(double rrggbb);
/* These take the nearest pixel to a place outside. */
struct colour scene_colour(const struct scene *scene, int x, int y);
double scene_cover(const struct scene *scene, int x, int y);
double scene_opacity(const struct scene *scene, int x, int y);

/* Gives the weight of four pixels above each other, from their mean colour and cover. */
typedef double weighing(const struct scene *scene, struct colour colour, double cover);

/* `adjust` turns a cell's means into what is blurred. The
 * caller frees the pixels of the rows. */
struct blurred scene_blur(const struct scene *scene, double share, weighing *weigh,
                          struct colour (*adjust)(const struct scene *scene, struct colour means));
struct colour blurred_at(struct blurred blurred, int x, int y);

/* The colour of the person, or of the room, near a pixel, and how sure that is as its weight. */
struct colour scene_nearby(const struct scene *scene, int x, int y, bool person);
/* What is left of a pixel beside a mixture of the two, with the room's share as its weight. */
struct colour scene_unmix(struct colour own, struct colour person, struct colour room, double cover,
                          double slack);

/* Writes one pixel. `behind` is the parameter's number, and `blur` stands for the word blur. */
void scene_lay_over(struct colour person, double cover, double behind, struct colour blur,
                    uint8_t *pixel);
