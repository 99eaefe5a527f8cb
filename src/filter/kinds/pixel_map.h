/* Where in a source each pixel of a target comes from. Whole numbers are the middles of pixels. */
#pragma once

#include "filter/parameter.h"

struct point {
    double x, y;
};

/* The target's pixel (x, y) is the source at start + x * across + y * down. */
struct pixel_map {
    struct point start, across, down;
};

/* The map with these steps that puts the middle of the target on the middle of the source. */
struct pixel_map pixel_map_centred(struct dimensions source, struct dimensions target,
                                   struct point across, struct point down);

/* Enlarges a part of a picture to the size of the whole. The part's top left corner and its extent
 * are given as shares of the picture's sides. */
struct pixel_map pixel_map_of_part(struct dimensions size, struct point corner, double extent);

struct point pixel_map_apply(struct pixel_map map, struct point place);

/* The one map that does the work of `first` and then that of `second`. */
struct pixel_map pixel_map_compose(struct pixel_map first, struct pixel_map second);

/* Whether it only moves, mirrors or turns whole pixels. */
bool pixel_map_is_exact(struct pixel_map map);
