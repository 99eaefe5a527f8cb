/* The preview window. There is one at most, and only the main thread uses it. */
#pragma once

#include "base/frame.h"
#include "base/keypoint.h"

/* Keys are lower-case ASCII, or one of these. */
enum { KEY_ESCAPE = 27, KEY_F11 = 256 };

struct window_params {
    const char *title;
    int width, height; /* made smaller where the screen is; 0 to follow the first frame */
    bool fullscreen;
    void (*on_key)(void *context, int key);
    void (*on_close)(void *context);
    void *context;
};

struct window;

/* Call display_check() first. */
struct window *window_open(const struct window_params *params, struct error *error);
/* Clears the caller's pointer, which may be NULL already. */
void window_close(struct window **window);

/* Handles all waiting events. The descriptor that it returns is readable when there are more. */
int window_handle_events(struct window *window);
/* When to call that again at the latest; INFINITY for no need. */
double window_deadline(const struct window *window);

/* Puts a BGRA frame on the screen. */
bool window_show(struct window *window, const struct frame *frame, struct error *error);

/* Shows the text over the picture, until it is replaced by an empty one. */
void window_set_notice(struct window *window, const char *text);

/* Draws these over frames of that size, until they are replaced. There may be none. */
void window_set_keypoints(struct window *window, const struct keypoint *points, int count,
                          int width, int height);

void window_set_title(struct window *window, const char *title);
void window_toggle_fullscreen(struct window *window);

/* The name of what draws. */
const char *window_renderer(const struct window *window);
