#include "embedded.h"
#include "filter/pixel_pass.h"

#include <math.h>

enum { VALUE };

static struct pixel_stage stage_of(const struct filter_spec *spec)
{
    (void)spec;
    return (struct pixel_stage){.name = "look_up", .texts = {embedded_look_up_cl}};
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (!filter->changed)
        return true;
    uint8_t table[256];
    for (int level = 0; level < 256; level++)
        table[level] =
            (uint8_t)lround(255 * pow(level / 255.0, 1 / filter->spec.values[VALUE].number));
    return filter_make_buffer(filter, 0, frame->queue, sizeof table, table, error);
}

const struct filter_type filter_gamma = {
    .name = "gamma",
    .title = "Gamma",
    .help = "brightens a dim picture",
    .aliases = {"brighten"},
    .parameters = {[VALUE] = {"value", "2 takes the square root; below 1 darkens", PARAMETER_NUMBER,
                              0.1, 10, 2, .step = STEP_LEADS}},
    .buffer_count = 1,
    .alpha = ALPHA_KEPT,
    .write_source = pixel_pass_write_source,
    .update = update,
    .enqueue = pixel_pass_enqueue,
    .pass = &pixel_pass,
    .pixel_stage = stage_of,
};
