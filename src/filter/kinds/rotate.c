#include "filter/kinds/move.h"

#include <math.h>

enum { ANGLE };

/* An angle as its nearest quarter turns, from 0 to 3, and the tilt that is left, in radians. */
struct rotation {
    int quarters;
    double tilt;
};

/* Halfway between two quarter turns, the one that keeps the sides wins. */
static struct rotation rotation_of(const struct filter_spec *spec)
{
    double angle = spec->values[ANGLE].number, quarters = nearbyint(angle / 90);
    return (struct rotation){((int)quarters % 4 + 4) % 4, (angle - 90 * quarters) * M_PI / 180};
}

static bool reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error)
{
    (void)error;
    struct frame_shape input = *shape;
    if (rotation_of(spec).quarters % 2 == 1) {
        shape->width = input.height;
        shape->height = input.width;
        shape->pixel_aspect = input.pixel_aspect > 0 ? 1 / input.pixel_aspect : 0;
    }
    return true;
}

static int first_row(const struct filter_spec *spec, struct frame_shape input)
{
    struct rotation rotation = rotation_of(spec);
    if (rotation.tilt != 0 || rotation.quarters % 2 == 1)
        return -1;
    return rotation.quarters == 0 ? 0 : input.height - 1;
}

static enum alpha_use alpha_for(const struct filter_spec *spec)
{
    return rotation_of(spec).tilt == 0 ? ALPHA_MOVED : ALPHA_MIXED;
}

/* A tilted picture grows just enough to fill the corners. */
static double enlargement(const struct filter_spec *spec, struct frame_shape input)
{
    double tilt = rotation_of(spec).tilt;
    double oblong = input.width * frame_shape_pixel_aspect(input) / input.height;
    return cos(tilt) + fabs(sin(tilt)) * fmax(oblong, 1 / oblong);
}

/* It is the picture as it is seen that turns, and not the grid of its pixels. */
static struct pixel_map tilt_map(const struct filter_spec *spec, struct frame_shape shape)
{
    double tilt = rotation_of(spec).tilt, aspect = frame_shape_pixel_aspect(shape);
    double growth = enlargement(spec, shape), along = cos(tilt) / growth,
           aside = sin(tilt) / growth;
    struct dimensions size = {shape.width, shape.height};
    return pixel_map_centred(size, size, (struct point){along, -aside * aspect},
                             (struct point){aside / aspect, along});
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    (void)error;
    static const struct point steps[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    struct rotation rotation = rotation_of(&filter->spec);
    struct pixel_map turn =
        pixel_map_centred(surface_size(frame->from), surface_size(frame->to),
                          steps[rotation.quarters], steps[(rotation.quarters + 3) % 4]);
    *(struct pixel_map *)filter->state =
        pixel_map_compose(tilt_map(&filter->spec, move_input(frame)), turn);
    return true;
}

const struct filter_type filter_rotate = {
    .name = "rotate",
    .title = "Rotate",
    .help = "turns by quarters, or levels a tilted camera",
    .aliases = {"turn", "straighten", "tilt"},
    .parameters = {[ANGLE] = {"angle", "clockwise, in degrees", PARAMETER_NUMBER, -360, 360, 90,
                              .step = STEP_LEADS, .stride = 1}},
    .reshape = reshape,
    .first_row = first_row,
    .enlargement = enlargement,
    .alpha_for = alpha_for,
    .update = update,
    MOVE_TYPE(move_all_kernels, struct pixel_map),
};
