#include "filter/kinds/pixel_map.h"

#include <math.h>

static struct point step_by(struct pixel_map map, struct point step)
{
    return (struct point){step.x * map.across.x + step.y * map.down.x,
                          step.x * map.across.y + step.y * map.down.y};
}

struct point pixel_map_apply(struct pixel_map map, struct point place)
{
    struct point step = step_by(map, place);
    return (struct point){map.start.x + step.x, map.start.y + step.y};
}

struct pixel_map pixel_map_centred(struct dimensions source, struct dimensions target,
                                   struct point across, struct point down)
{
    struct pixel_map map = {{(source.width - 1) / 2.0, (source.height - 1) / 2.0}, across, down};
    map.start =
        pixel_map_apply(map, (struct point){(1 - target.width) / 2.0, (1 - target.height) / 2.0});
    return map;
}

struct pixel_map pixel_map_of_part(struct dimensions size, struct point corner, double extent)
{
    double inset = (extent - 1) / 2;
    return (struct pixel_map){
        {corner.x * size.width + inset, corner.y * size.height + inset}, {extent, 0}, {0, extent}};
}

struct pixel_map pixel_map_compose(struct pixel_map first, struct pixel_map second)
{
    return (struct pixel_map){pixel_map_apply(first, second.start), step_by(first, second.across),
                              step_by(first, second.down)};
}

static bool is_whole(struct point place)
{
    return place.x == round(place.x) && place.y == round(place.y);
}

static bool is_one_pixel(struct point step)
{
    return is_whole(step) && fabs(step.x) + fabs(step.y) == 1;
}

bool pixel_map_is_exact(struct pixel_map map)
{
    return is_whole(map.start) && is_one_pixel(map.across) && is_one_pixel(map.down);
}
