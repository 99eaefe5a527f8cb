/* The window's insides, which window.c draws from, input.c changes and events.c sets up. */
#pragma once

#include "window/painter.h"
#include "window/window.h"

struct window {
    struct window_params params;
    struct view view;
    struct painter painter;
    struct overlay overlay;
    struct box asked_size, windowed_size;
    bool fullscreen;

    GLsync drawing; /* the last one, until it is known to be finished */
    double last_frame;
    double redraw_due; /* INFINITY while the screen is up to date */

    int key_down; /* the last one pressed, until any is released */
    double last_press, last_click;
    bool dragging;
    struct error failure; /* of drawing the overlay, until window_handle_events() reports it */
};

/* This is global because freeglut's callbacks take no context. */
extern struct window *the_window;

/* Has freeglut draw and resize the window. */
void window_listen(void);
/* Chooses the window's size on this screen, for a picture of this size. */
void window_choose_size(struct window *window, int width, int height);
/* Asks for the keys afresh, for the help or the menu. */
void window_list_keys(struct window *window);
