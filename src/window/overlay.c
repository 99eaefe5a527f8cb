#include "window/overlay.h"

#include "window/notice.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool overlay_set_text(struct overlay *overlay, enum overlay_part part, const char *text)
{
    if (strncmp(overlay->texts[part], text, TEXT_BOX_BYTES - 1) == 0)
        return false;
    snprintf(overlay->texts[part], TEXT_BOX_BYTES, "%s", text);
    overlay->current[part] = false;
    return true;
}

bool overlay_set_marks(struct overlay *overlay, struct marks marks)
{
    if (memcmp(&overlay->marks, &marks, sizeof marks) == 0)
        return false;
    overlay->marks = marks;
    overlay->current[OVERLAY_MARKS] = overlay->current[OVERLAY_HUD] = false;
    return true;
}

void overlay_outdate(struct overlay *overlay)
{
    memset(overlay->current, 0, sizeof overlay->current);
}

static bool is_visible(const struct overlay *overlay, const struct view *view,
                       enum overlay_part part)
{
    if (part == OVERLAY_MENU)
        return overlay->menu_open || view->on[VIEW_HELP];
    if (part == OVERLAY_MARKS)
        return (view->on[VIEW_MARKS] || view->on[VIEW_OVERLAY]) &&
               (overlay->marks.recording || overlay->marks.has_camera);
    return view->on[VIEW_OVERLAY] &&
           (part == OVERLAY_HUD ? overlay->hud.device != NULL : *overlay->texts[part] != '\0');
}

static int gap_of(const struct view *view)
{
    return view_letter_size(view) / 2;
}

/* The width at the top of the window that the marks leave. */
static int room_beside_marks(const struct overlay *overlay, const struct view *view)
{
    int marks = is_visible(overlay, view, OVERLAY_MARKS)
                    ? overlay->textures[OVERLAY_MARKS].width + gap_of(view)
                    : 0;
    return view->window.width - 2 * gap_of(view) - marks;
}

/* In a window too narrow for both, the marks go below the status line. */
static int room_for_line(const struct overlay *overlay, const struct view *view)
{
    int room = room_beside_marks(overlay, view);
    return room >= 18 * view_letter_size(view) ? room : view->window.width - 2 * gap_of(view);
}

static cairo_surface_t *draw_label(const char *text, double size, double room)
{
    char copy[TEXT_BOX_BYTES], *time = copy;
    memcpy(copy, text, sizeof copy);
    const char *name = strsep(&time, "\t");
    copy[0] = (char)toupper((unsigned char)copy[0]);
    return line_draw(name, INK_ACCENT, time ? time : "", size, room);
}

static cairo_surface_t *draw_text_box(struct overlay *overlay, const struct view *view,
                                      enum overlay_part part)
{
    double size = view_letter_size(view), width = view->window.width;
    switch (part) {
    case OVERLAY_HUD:
        return view->on[VIEW_TIMING]
                   ? hud_draw(&overlay->hud, size, view->window.height)
                   : hud_draw_line(&overlay->hud, size, room_for_line(overlay, view));
    case OVERLAY_MARKS:
        return line_draw_marks(overlay->marks, size);
    case OVERLAY_MENU:
        return menu_draw(&overlay->menu, size, view->window);
    case OVERLAY_NOTICE:
        return notice_draw(overlay->texts[part], round(1.15 * size), fmin(width - size, 52 * size),
                           (int)(view->window.height / size / 2));
    default:
        return draw_label(overlay->texts[part], size, 0.45 * width);
    }
}

bool overlay_prepare(struct overlay *overlay, const struct view *view, struct error *error)
{
    struct error ignored; /* the picture does without a text box that there is no memory for */
    if (!overlay->highlight.width)
        texture_fill(&overlay->highlight, (uint8_t[]){56, 56, 56, 56}, 1, 1, &ignored);
    for (enum overlay_part part = 0; part < OVERLAY_PARTS; part++) {
        if (overlay->current[part] || !is_visible(overlay, view, part))
            continue;
        if (!text_box_load(error))
            return false;
        cairo_surface_t *text_box = draw_text_box(overlay, view, part);
        texture_fill(&overlay->textures[part], cairo_image_surface_get_data(text_box),
                     cairo_image_surface_get_width(text_box),
                     cairo_image_surface_get_height(text_box), &ignored);
        cairo_surface_destroy(text_box);
        overlay->current[part] = true;
    }
    return true;
}

static struct box place_of(const struct overlay *overlay, const struct view *view,
                           enum overlay_part part)
{
    const struct texture *texture = &overlay->textures[part];
    struct box window = view->window, picture = view_picture(view);
    struct box place = box_centred(window, texture->width, texture->height);
    int size = view_letter_size(view), gap = gap_of(view);
    if (part == OVERLAY_HUD) {
        place.x = place.y = gap;
    } else if (part == OVERLAY_MARKS) {
        const struct texture *hud = &overlay->textures[OVERLAY_HUD];
        bool crowded =
            is_visible(overlay, view, OVERLAY_HUD) && hud->width > room_beside_marks(overlay, view);
        place.x = window.width - place.width - gap;
        place.y = crowded ? hud->height + 2 * gap : gap;
    } else if (part == OVERLAY_NOTICE) {
        place.y = max_int(window.height - place.height - 7 * size / 2, 0);
    } else if (part != OVERLAY_MENU) {
        place.x =
            view_divider(view, picture) + (part == OVERLAY_LEFT_LABEL ? -gap - place.width : gap);
        place.y = window.height - place.height - gap;
    } else if (overlay->menu_open) {
        place.x = max_int(min_int(overlay->menu_x, window.width - place.width), 0);
        place.y = max_int(min_int(overlay->menu_y, window.height - place.height), 0);
    }
    return place;
}

static void draw(const struct overlay *overlay, const struct view *view, enum overlay_part part,
                 const struct texture_program *program)
{
    if (is_visible(overlay, view, part))
        texture_draw(&overlay->textures[part], program, place_of(overlay, view, part), view->window,
                     TEXTURE_BLENDED);
}

void overlay_draw_status(const struct overlay *overlay, const struct view *view, bool split,
                         const struct texture_program *program)
{
    if (split) {
        draw(overlay, view, OVERLAY_LEFT_LABEL, program);
        draw(overlay, view, OVERLAY_RIGHT_LABEL, program);
    }
    draw(overlay, view, OVERLAY_HUD, program);
    draw(overlay, view, OVERLAY_NOTICE, program);
}

void overlay_draw_menu(const struct overlay *overlay, const struct view *view,
                       const struct texture_program *program)
{
    draw(overlay, view, OVERLAY_MENU, program);
    int item = overlay_item_pointed_at(overlay, view);
    if (item >= 0)
        texture_draw(&overlay->highlight, program,
                     menu_place_of(&overlay->menu, place_of(overlay, view, OVERLAY_MENU), item),
                     view->window, TEXTURE_BLENDED | TEXTURE_BLOCKY);
    draw(overlay, view, OVERLAY_MARKS, program);
}

int overlay_item_pointed_at(const struct overlay *overlay, const struct view *view)
{
    if (!is_visible(overlay, view, OVERLAY_MENU) || !overlay->current[OVERLAY_MENU])
        return -1;
    return menu_item_at(&overlay->menu, place_of(overlay, view, OVERLAY_MENU), view->pointer_x,
                        view->pointer_y);
}
