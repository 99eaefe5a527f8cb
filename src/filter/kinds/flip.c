#include "filter/kinds/move.h"

enum { WAY };
enum { HORIZONTAL, VERTICAL, BOTH };

static int first_row(const struct filter_spec *spec, struct frame_shape input)
{
    return (int)spec->values[WAY].number == HORIZONTAL ? 0 : input.height - 1;
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    (void)error;
    int way = (int)filter->spec.values[WAY].number;
    struct dimensions size = surface_size(frame->from);
    *(struct pixel_map *)filter->state =
        pixel_map_centred(size, size, (struct point){way == VERTICAL ? 1 : -1, 0},
                          (struct point){0, way == HORIZONTAL ? 1 : -1});
    return true;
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
    .update = update,
    MOVE_TYPE(move_small_kernels, struct pixel_map),
};
