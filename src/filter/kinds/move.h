/* For filters that take each pixel from another place. Each one's `state` begins with a pixel_map,
 * which its `update` fills in. Neighbours make one pass, by the composition of their maps. */
#pragma once

#include "filter/filter.h"
#include "filter/kinds/pixel_map.h"

extern const struct filter_type move_pass;

/* The small program is for maps that keep whole rows, and the full one is for any. */
extern const char *const move_small_kernels[], *const move_all_kernels[];

bool move_write_source(struct filter *filter, const struct compute *compute, FILE *source);
bool move_enqueue(struct filter *filter, const struct frame_context *frame, struct error *error);

/* What all these types have in common. */
#define MOVE_TYPE(kernels, state_type)                                                             \
    .kernel_names = (kernels), .state_bytes = sizeof(state_type), .sets_scene = true,              \
    .moves_pixels = true, .write_source = move_write_source, .enqueue = move_enqueue,              \
    .pass = &move_pass

static inline struct dimensions surface_size(const struct surface *surface)
{
    return (struct dimensions){surface->width, surface->height};
}

/* The shape of the frame's input. */
static inline struct frame_shape move_input(const struct frame_context *frame)
{
    return (struct frame_shape){.width = frame->from->width,
                                .height = frame->from->height,
                                .pixel_aspect = frame->pixel_aspect};
}
