#include "embedded.h"
#include "filter/pixel_pass.h"

enum { LOOK_UP, MAKE_TABLE };
enum { STATE_BYTES = 256 + 16 }; /* the kernel's `stretch` */

static struct pixel_stage stage_of(const struct filter_spec *spec)
{
    (void)spec;
    return (struct pixel_stage){.name = "look_up", .texts = {embedded_look_up_cl}};
}

static bool write_source(struct filter *filter, const struct compute *compute, FILE *source)
{
    return pixel_pass_write_source(filter, compute, source) &&
           fputs(embedded_normalize_cl, source) >= 0;
}

static bool update(struct filter *filter, const struct frame_context *frame, struct error *error)
{
    if (!filter->buffers[0] &&
        !filter_make_buffer(filter, 0, frame->queue, STATE_BYTES, NULL, error))
        return false;
    struct launch table = {.kernel = filter->kernels[MAKE_TABLE],
                           .memory = {filter->buffers[0], frame->analyses[ANALYSIS_EXTREMES]},
                           .groups = {1, 1}};
    launch_add(&table, frame->live && filter->age > 0);
    return queue_launch(frame->queue, &table, error);
}

const struct filter_type filter_normalize = {
    .name = "normalize",
    .title = "Normalize",
    .help = "stretches the darkest and the brightest level to the full range",
    .aliases = {"autocontrast", "histeq"},
    .kernel_names = KERNEL_NAMES([LOOK_UP] = "filter", [MAKE_TABLE] = "make_table"),
    .buffer_count = 1,
    .needs[ANALYSIS_EXTREMES] = true,
    .alpha = ALPHA_KEPT,
    .write_source = write_source,
    .update = update,
    .enqueue = pixel_pass_enqueue,
    .pass = &pixel_pass,
    .pixel_stage = stage_of,
};
