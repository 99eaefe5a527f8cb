/* Draws the picture as the view has it: fitted, mirrored, split and magnified. */
#pragma once

#include "base/frame.h"
#include "base/side.h"
#include "window/keypoint_marks.h"
#include "window/mapped.h"
#include "window/texture.h"
#include "window/view.h"

/* Starts as zeros. Its OpenGL objects are freed with the context. */
struct painter {
    struct texture_program program;
    struct mapped mapped;
    struct texture sides[SIDES], white, black;
    /* OpenGL reads mapped frames later, so they are held until the next ones come. */
    struct frame *held[SIDES];
    struct keypoint_marks marks;
};

bool painter_open(struct painter *painter, struct error *error);

/* Takes a BGRA frame for each side; the left one may be NULL. */
bool painter_upload(struct painter *painter, struct frame *const frames[SIDES],
                    struct error *error);
void painter_release_frames(struct painter *painter);

/* Tells whether the view is split and both sides are there. */
bool painter_is_split(const struct painter *painter, const struct view *view);

void painter_draw_picture(struct painter *painter, const struct view *view);
void painter_draw_lens(const struct painter *painter, const struct view *view);
