/* The window's insides, which window.c draws from and input.c changes. */
#pragma once

#include "window/painter.h"
#include "window/window.h"

struct window {
    struct window_params params;
    struct view view;
    struct painter painter;
    struct overlay overlay;
    struct box asked_size, windowed_size;

    GLsync drawing; /* the last one, until it is known to be finished */
    double last_frame;
    double redraw_due; /* INFINITY while the screen is up to date */

    int key_down; /* the last one pressed, until any is released */
    double last_press, last_click;
    bool dragging;
    unsigned long close_message;
    bool closing;
};

/* freeglut's callbacks take no context. */
extern struct window *the_window;

/* Starts to follow the keyboard and the mouse. */
void input_listen(void);
/* Call it after freeglut has handled its events. */
void input_handle_keys(struct window *window);

/* Asks for the keys afresh, for the help or the menu. */
void input_list_keys(struct window *window);
