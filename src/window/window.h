/* The preview window. There is one at most, and only the main thread uses it, inside
 * display_guard(). */
#pragma once

#include "base/frame.h"
#include "base/keypoint.h"
#include "base/side.h"
#include "window/mapped.h"
#include "window/overlay.h"

/* Keys are lower-case ASCII, or one of these. */
enum {
    KEY_ESCAPE = 27,
    KEY_F1 = 256,
    KEY_F11 = KEY_F1 + 10,
    KEY_LEFT = KEY_F1 + 16, /* these six are in the order of X's key symbols */
    KEY_UP,
    KEY_RIGHT,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_WHEEL_UP,
    KEY_WHEEL_DOWN,
    KEY_OF_MENU, /* from here on, numbers stand for items of the menu that have no key */
};

struct window_params {
    const char *title;    /* in UTF-8 */
    int width, height;    /* made smaller where the screen is; 0 to follow the first frame */
    struct box last_size; /* one that the user chose, which goes before that; may be empty */
    bool fullscreen, overlay;
    /* This is called for a key, and for an item of the menu. `held` is set for the repeats of a key
     * that stays down. */
    void (*on_key)(void *context, int key, bool held);
    void (*list_keys)(void *context, struct menu *menu);
    void (*on_close)(void *context);
    void *context;
};

struct window;

/* Call display_check() first. */
struct window *window_open(const struct window_params *params, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void window_close(struct window **window);

/* Handles the waiting events, and draws what they have changed. */
bool window_handle_events(struct window *window, struct error *error);
/* Call it last before sleeping. Brings `deadline` forward to when events have to be handled at the
 * latest, and returns a descriptor that is readable when there are some. */
int window_prepare_sleep(struct window *window, double *deadline);

/* Returns false while the last drawing is unfinished: another frame would queue up behind it, and
 * grow old there. Nothing signals the end, so ask again soon. */
bool window_is_ready(struct window *window);

/* Puts BGRA frames on the screen, of which the left side's may be NULL. */
bool window_show(struct window *window, struct frame *const frames[SIDES], struct error *error);

/* Gives the memory from which frames are shown without a copy. The window holds the last such
 * frames until the next are shown or released. Free them all before closing the window. */
struct mapped *window_memory(struct window *window);
void window_release_frames(struct window *window);

/* These show with the next frame, or soon if none comes. An empty text shows nothing. */
void window_set_text(struct window *window, enum overlay_part part, const char *text);
void window_set_hud(struct window *window, const struct hud *hud);
void window_set_marks(struct window *window, struct marks marks);
/* Has an open menu or help ask for its items again. */
void window_refresh_menu(struct window *window);
/* Sets the keypoints to draw over frames of that size. `count` may be 0. */
bool window_set_keypoints(struct window *window, const struct keypoint *points, int count,
                          int width, int height, struct error *error);

const struct view *window_view(const struct window *window);
void window_switch(struct window *window, enum view_switch which, bool on);

void window_set_title(struct window *window, const char *title);
bool window_is_fullscreen(const struct window *window);
void window_toggle_fullscreen(struct window *window);

/* Gives the window's size outside full screen if the user has chosen it, and else an empty box. */
struct box window_chosen_size(const struct window *window);

/* Gives the name of the OpenGL renderer. */
const char *window_renderer(const struct window *window);
