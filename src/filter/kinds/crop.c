#include "base/frame.h"
#include "filter/kinds/move.h"
#include "filter/size_value.h"

enum { SIZE, X, Y };

static int offset(double value, int spare)
{
    return value == PARAMETER_AUTOMATIC ? spare / 2 : (int)value;
}

static bool reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error)
{
    struct dimensions size = size_value_resolve(spec->values[SIZE], *shape);
    int right = size.width + offset(spec->values[X].number, 0),
        bottom = size.height + offset(spec->values[Y].number, 0);
    if (shape->width > 0 && (right > shape->width || bottom > shape->height))
        return error_fail(
            error,
            "crop needs a picture of at least %dx%d but gets %dx%d; crop less, or resize before it",
            right, bottom, shape->width, shape->height);
    shape->width = size.width;
    shape->height = size.height;
    return true;
}

static int first_row(const struct filter_spec *spec, struct frame_shape input)
{
    return offset(spec->values[Y].number,
                  input.height - size_value_resolve(spec->values[SIZE], input).height);
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    (void)error;
    const struct value *values = filter->spec.values;
    struct point start = {offset(values[X].number, frame->from->width - frame->to->width),
                          offset(values[Y].number, frame->from->height - frame->to->height)};
    *(struct pixel_map *)filter->state = (struct pixel_map){start, {1, 0}, {0, 1}};
    return true;
}

const struct filter_type filter_crop = {
    .name = "crop",
    .title = "Crop",
    .help = "keeps a part of the picture",
    .parameters =
        {
            [SIZE] = {"size", "of the part, or the shape of the largest part", PARAMETER_SIZE,
                      .minimum = 1, .maximum = FRAME_MAX_SIDE, .takes_shape = true},
            [X] = {"x", "its left edge", PARAMETER_WHOLE, 0, FRAME_MAX_SIDE - 1,
                   PARAMETER_AUTOMATIC, .words = {"centred"}},
            [Y] = {"y", "its top edge", PARAMETER_WHOLE, 0, FRAME_MAX_SIDE - 1, PARAMETER_AUTOMATIC,
                   .words = {"centred"}},
        },
    .reshape = reshape,
    .first_row = first_row,
    .alpha = ALPHA_MOVED,
    .update = update,
    MOVE_TYPE(move_small_kernels, struct pixel_map),
};
