/* How the user looks at the picture, and where its parts therefore lie in the window. */
#pragma once

#include "window/box.h"

enum view_switch {
    VIEW_OVERLAY, /* the status line, notices and labels */
    VIEW_TIMING,  /* the HUD in place of that line */
    VIEW_MARKS,   /* those for recording and being on air, also without the overlay */
    VIEW_HELP,
    VIEW_SPLIT,
    VIEW_LENS,
    VIEW_MIRROR,
    VIEW_SWITCHES
};

struct view {
    struct box window;
    double density;                    /* of the screen; 1 is 96 dots an inch */
    int picture_width, picture_height; /* 0 before the first frame */
    bool on[VIEW_SWITCHES];
    double split; /* the left side's share of the picture */
    int pointer_x, pointer_y;
};

/* Gives the height of the overlay's letters, on which all its other measures depend. */
int view_letter_size(const struct view *view);

/* Gives the picture's place, as large as fits with its aspect kept. */
struct box view_picture(const struct view *view);

/* These give the magnifier's square, and the place of the whole magnified picture. That is enlarged
 * by a whole factor, with the pixel under the pointer in the square's middle. */
struct box view_lens(const struct view *view);
struct box view_magnified_picture(const struct view *view);

/* Gives the x at which the right side begins, when the picture lies at `picture`. */
int view_divider(const struct view *view, struct box picture);
void view_move_divider(struct view *view, int x);
