#include "filter/kinds/move.h"

enum { WAY };
enum { HORIZONTAL, VERTICAL, BOTH };

static int first_row(const struct filter_spec *spec, struct frame_shape input)
{
    return (int)spec->values[WAY].number == HORIZONTAL ? 0 : input.height - 1;
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    int way = (int)filter->spec.values[WAY].number;
    return move_write_source(filter, compute, way == VERTICAL ? 1 : -1, way == HORIZONTAL ? 1 : -1,
                             source);
}

static bool enqueue(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    int way = (int)filter->spec.values[WAY].number;
    return move_enqueue(filter, frame, way == VERTICAL ? 0 : frame->from->width - 1,
                        way == HORIZONTAL ? 0 : frame->from->height - 1, error);
}

const struct filter_type filter_flip = {
    .name = "flip",
    .title = "Flip",
    .help = "mirrors the picture",
    .aliases = {"mirror", "hflip", "vflip"},
    .parameters = {[WAY] = {"way", "left to right, top to bottom, or both", PARAMETER_CHOICE,
                            .words = {[HORIZONTAL] = "h", [VERTICAL] = "v", [BOTH] = "both"}}},
    .alpha = ALPHA_MOVED,
    .first_row = first_row,
    .sets_scene = true,
    .moves_pixels = true,
    .write_source = write_source,
    .enqueue = enqueue,
};
