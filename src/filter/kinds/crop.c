#include "base/frame.h"
#include "filter/kinds/move.h"

enum { SIZE, X, Y };

static int offset(double value, int spare)
{
    return value == PARAMETER_AUTOMATIC ? spare / 2 : (int)value;
}

static bool reshape(const struct filter_spec *spec, struct frame_shape *shape, struct error *error)
{
    struct dimensions size = spec->values[SIZE].size;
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
    return offset(spec->values[Y].number, input.height - spec->values[SIZE].size.height);
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return move_write_source(filter, compute, 1, 1, source);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    const struct value *values = filter->spec.values;
    return move_enqueue(filter, frame,
                        offset(values[X].number, frame->from->width - frame->to->width),
                        offset(values[Y].number, frame->from->height - frame->to->height), error);
}

const struct filter_type filter_crop = {
    .name = "crop",
    .title = "Crop",
    .help = "keeps a part of the picture",
    .parameters =
        {
            [SIZE] = {"size", "of the part", PARAMETER_SIZE, .minimum = 1,
                      .maximum = FRAME_MAX_SIDE},
            [X] = {"x", "its left edge", PARAMETER_WHOLE, 0, FRAME_MAX_SIDE - 1,
                   PARAMETER_AUTOMATIC, .words = {"centred"}},
            [Y] = {"y", "its top edge", PARAMETER_WHOLE, 0, FRAME_MAX_SIDE - 1, PARAMETER_AUTOMATIC,
                   .words = {"centred"}},
        },
    .reshape = reshape,
    .first_row = first_row,
    .alpha = ALPHA_MOVED,
    .sets_scene = true,
    .moves_pixels = true,
    .write_source = write_source,
    .enqueue = enqueue,
};
