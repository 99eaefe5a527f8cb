#include "pipeline/engine/transit.h"

int branch_shown_width(const struct branch *branch, const struct frame *output)
{
    return frame_shape_width_for(branch->filtered, output->shape.pixel_aspect);
}

bool branch_needs_fitting(const struct branch *branch, const struct frame *output)
{
    return output->shape.width != branch->filtered.width ||
           output->shape.height != branch->filtered.height ||
           branch_shown_width(branch, output) != output->shape.width;
}

/* That is a free one of the right size, or else one that this frame has not used. */
bool transit_next_surface(struct transit *transit, struct frame_shape shape,
                          struct surface *surface, struct error *error)
{
    struct surface *surfaces = transit->processor->surfaces;
    int index = 0;
    for (int i = PROCESSOR_SURFACES - 1; i >= 0; i--) {
        cl_mem memory = surfaces[i].memory;
        bool is_free = memory != surface->memory && memory != transit->current.surface.memory &&
                       !(transit->uploaded_is_needed && memory == transit->uploaded.surface.memory);
        bool fits =
            memory && surfaces[i].width == shape.width && surfaces[i].height == shape.height;
        if (!transit->used[i] && (is_free || !memory))
            index = i;
        if (fits && is_free) {
            index = i;
            break;
        }
    }
    transit->used[index] = true;
    bool reserved = surface_reserve(&surfaces[index], transit->queue->compute, shape.width,
                                    shape.height, error);
    *surface = surfaces[index];
    return reserved;
}

bool picture_suits(const struct picture_state *picture, struct frame_shape shape)
{
    return picture->form == FORM_OPAQUE ||
           (shape.transparent && picture->form == FORM_STRAIGHT && picture->is_cleared);
}

bool transit_next_target(struct transit *transit, const struct branch *branch,
                         struct frame_shape shape, bool last, struct picture_state *picture,
                         struct error *error)
{
    for (int i = 0; last && i < branch->output_count; i++) {
        const struct frame *output = branch->outputs[i];
        if (is_direct(transit, output) && !branch_needs_fitting(branch, output) &&
            picture_suits(picture, output->shape)) {
            picture->surface = surface_over(output);
            return true;
        }
    }
    return transit_next_surface(transit, shape, &picture->surface, error);
}

bool transit_change_form(struct transit *transit, struct picture_state *picture,
                         enum alpha_form form, const struct frame *target, struct error *error)
{
    struct picture_state before = *picture;
    if (before.form == FORM_OPAQUE || (before.form == form && before.is_cleared))
        return true;
    *picture = (struct picture_state){target ? surface_over(target) : before.surface, form, true};
    struct frame_shape shape = {.width = before.surface.width, .height = before.surface.height};
    return (target || transit_next_surface(transit, shape, &picture->surface, error)) &&
           transparency_convert(&transit->processor->transparency, transit->queue, &before.surface,
                                before.form, &picture->surface, form, error);
}
