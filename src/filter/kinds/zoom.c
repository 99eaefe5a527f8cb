#include "filter/kinds/move.h"

enum { FACTOR, X, Y };

static bool is_idle(const struct filter_spec *spec)
{
    return spec->values[FACTOR].number == 1;
}

static int first_row(const struct filter_spec *spec, struct frame_shape input)
{
    (void)input;
    return is_idle(spec) ? 0 : -1;
}

static enum alpha_use alpha_for(const struct filter_spec *spec)
{
    return is_idle(spec) ? ALPHA_MOVED : ALPHA_MIXED;
}

static double enlargement(const struct filter_spec *spec, struct frame_shape input)
{
    (void)input;
    return spec->values[FACTOR].number;
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    (void)error;
    const struct value *values = filter->spec.values;
    double extent = 1 / values[FACTOR].number;
    struct point corner = {values[X].number * (1 - extent), values[Y].number * (1 - extent)};
    *(struct pixel_map *)filter->state =
        pixel_map_of_part(surface_size(frame->from), corner, extent);
    return true;
}

const struct filter_type filter_zoom = {
    .name = "zoom",
    .title = "Zoom",
    .help = "enlarges a part of the picture; the size stays",
    .aliases = {"zoompan", "pan", "magnify"},
    .parameters =
        {
            [FACTOR] = {"factor", "how much larger things get", PARAMETER_NUMBER, 1, 16, 1.5,
                        .step = STEP_LEADS},
            [X] = {"x", "0 keeps the left edge, 1 the right", PARAMETER_NUMBER, 0, 1,
                   .default_value = 0.5},
            [Y] = {"y", "0 keeps the top edge, 1 the bottom", PARAMETER_NUMBER, 0, 1,
                   .default_value = 0.5},
        },
    .first_row = first_row,
    .enlargement = enlargement,
    .alpha_for = alpha_for,
    .update = update,
    MOVE_TYPE(move_all_kernels, struct pixel_map),
};
