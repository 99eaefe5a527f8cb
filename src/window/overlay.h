/* All the text boxes over the picture: what they say, and where they lie. A text box is drawn anew
 * only when it is visible and its words or the window's size have changed. */
#pragma once

#include "window/hud.h"
#include "window/line.h"
#include "window/menu.h"
#include "window/texture.h"
#include "window/view.h"

enum overlay_part {
    OVERLAY_NOTICE,
    OVERLAY_LEFT_LABEL, /* these two have a side of a split picture, a tab and its time */
    OVERLAY_RIGHT_LABEL,
    OVERLAY_MARKS, /* the first that is not a text */
    OVERLAY_HUD,   /* or the status line, which gets the room that the marks leave */
    OVERLAY_MENU,
    OVERLAY_PARTS
};

/* Starts as zeros. Its OpenGL objects are freed with the context. */
struct overlay {
    char texts[OVERLAY_MARKS][TEXT_BOX_BYTES];
    struct marks marks;
    struct hud hud;
    struct menu menu;
    bool menu_open; /* at this point; as the help it lies in the middle */
    int menu_x, menu_y;

    struct texture textures[OVERLAY_PARTS], highlight;
    bool current[OVERLAY_PARTS]; /* cleared by whoever changes what a texture was drawn from */
};

/* These two return false if that changes nothing. */
bool overlay_set_text(struct overlay *overlay, enum overlay_part part, const char *text);
bool overlay_set_marks(struct overlay *overlay, struct marks marks);
/* Has all text boxes drawn anew. */
void overlay_outdate(struct overlay *overlay);

/* Brings the visible text boxes up to date, which is the slow part. */
bool overlay_prepare(struct overlay *overlay, const struct view *view, struct error *error);

/* The magnifier is drawn after the status, and before the menu and the marks. */
void overlay_draw_status(const struct overlay *overlay, const struct view *view, bool split,
                         const struct texture_program *program);
void overlay_draw_menu(const struct overlay *overlay, const struct view *view,
                       const struct texture_program *program);

/* Gives the index of the menu's item under the pointer, or -1. */
int overlay_item_pointed_at(const struct overlay *overlay, const struct view *view);
