#include "window/painter.h"

bool painter_open(struct painter *painter, struct error *error)
{
    return texture_program_open(&painter->program, error) &&
           texture_fill(&painter->white, (uint8_t[]){255, 255, 255, 255}, 1, 1, error) &&
           texture_fill(&painter->black, (uint8_t[]){0, 0, 0, 255}, 1, 1, error);
}

static bool upload(struct painter *painter, enum side side, struct frame *frame,
                   struct error *error)
{
    GLuint buffer = mapped_find(&painter->mapped, frame->data);
    if (buffer)
        painter->held[side] = frame_retain(frame);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    bool filled = texture_fill(&painter->sides[side], buffer ? NULL : frame->data,
                               frame->shape.width, frame->shape.height, error);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (buffer)
        glFlush(); /* the transfer runs while the drawing is set up */
    return filled;
}

bool painter_upload(struct painter *painter, struct frame *const frames[SIDES], struct error *error)
{
    painter_release_frames(painter);
    if (!frames[SIDE_LEFT])
        texture_blank(&painter->sides[SIDE_LEFT]);
    return upload(painter, SIDE_MAIN, frames[SIDE_MAIN], error) &&
           (!frames[SIDE_LEFT] || upload(painter, SIDE_LEFT, frames[SIDE_LEFT], error));
}

void painter_release_frames(struct painter *painter)
{
    for (enum side side = 0; side < SIDES; side++)
        frame_release(&painter->held[side]);
}

bool painter_is_split(const struct painter *painter, const struct view *view)
{
    return view->on[VIEW_SPLIT] && painter->sides[SIDE_LEFT].width > 0;
}

static void fill(const struct painter *painter, const struct texture *colour, struct box box,
                 struct box clip)
{
    texture_draw(colour, &painter->program, box, clip, TEXTURE_BLOCKY);
}

/* Draws a white bar with a black edge, which shows on any picture. */
static void draw_bar(const struct painter *painter, const struct view *view, struct box core,
                     struct box clip)
{
    int stroke = max_int(view_letter_size(view) / 14, 1);
    fill(painter, &painter->black, box_grown(core, 2 * stroke, 2 * stroke), clip);
    fill(painter, &painter->white, box_grown(core, stroke, stroke), clip);
}

static void draw_sides(const struct painter *painter, const struct view *view, struct box place,
                       struct box clip, int style)
{
    style |= view->on[VIEW_MIRROR] ? TEXTURE_MIRRORED : 0;
    clip = box_overlap(box_overlap(clip, place), view->window);
    if (!painter_is_split(painter, view)) {
        texture_draw(&painter->sides[SIDE_MAIN], &painter->program, place, clip, style);
        return;
    }
    int divider = view_divider(view, place);
    struct box left = box_overlap(clip, (struct box){0, clip.y, divider, clip.height});
    struct box right = box_overlap(clip, (struct box){divider, clip.y, place.width, clip.height});
    const struct texture *other = &painter->sides[SIDE_LEFT];
    struct box other_place = place;
    if (other->width != view->picture_width || other->height != view->picture_height) {
        other_place = box_fitted(place, other->width, other->height);
        fill(painter, &painter->black, left, left);
    }
    texture_draw(other, &painter->program, other_place, left, style);
    texture_draw(&painter->sides[SIDE_MAIN], &painter->program, place, right, style);
    draw_bar(painter, view, (struct box){divider, clip.y, 0, clip.height}, clip);
}

void painter_draw_picture(struct painter *painter, const struct view *view)
{
    painter->program.window_height = view->window.height;
    struct box place = view_picture(view);
    if (view->picture_width == 0 || place.width < view->window.width ||
        place.height < view->window.height)
        glClear(GL_COLOR_BUFFER_BIT);
    draw_sides(painter, view, place, place, 0);

    const struct keypoint_marks *marks = &painter->marks;
    if (marks->count > 0 && marks->width == view->picture_width &&
        marks->height == view->picture_height) {
        texture_set_viewport(&painter->program, place);
        keypoint_marks_draw(marks, place.width, place.height, view->on[VIEW_MIRROR]);
    }
}

void painter_draw_lens(const struct painter *painter, const struct view *view)
{
    if (!view->on[VIEW_LENS] || view->picture_width == 0)
        return;
    struct box lens = view_lens(view);
    draw_bar(painter, view, lens, view->window);
    fill(painter, &painter->black, lens, view->window);
    draw_sides(painter, view, view_magnified_picture(view), lens, TEXTURE_BLOCKY);
}
