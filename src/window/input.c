#include "window/input.h"

#include "base/clock.h"
#include "window/keyboard.h"

#include <GL/freeglut.h>

static const double double_click_seconds = 0.35;
/* A held key repeats within this time. Its release may go unseen, to another window. */
static const double repeat_seconds = 1;
/* freeglut reports a turn of the wheel as a press of one of these buttons. */
enum { BUTTON_WHEEL_UP = 3, BUTTON_WHEEL_DOWN };

static void point_at(struct window *window, int x, int y)
{
    struct view *view = &window->view;
    int item = overlay_item_pointed_at(&window->overlay, view);
    view->pointer_x = clamp_int(x, 0, view->window.width - 1);
    view->pointer_y = clamp_int(y, 0, view->window.height - 1);
    if (view->on[VIEW_LENS] || item != overlay_item_pointed_at(&window->overlay, view))
        window->redraw_due = 0;
}

/* Closes the menu, and tells whether it was open. */
static bool close_menu(struct window *window)
{
    bool was_open = window->overlay.menu_open;
    window->overlay.menu_open = false;
    if (was_open)
        window->redraw_due = 0;
    return was_open;
}

static void open_menu(struct window *window)
{
    window_list_keys(window);
    window->overlay.menu_open = true;
    window->overlay.menu_x = window->view.pointer_x;
    window->overlay.menu_y = window->view.pointer_y;
    window_switch(window, VIEW_HELP, false);
}

static void choose(struct window *window, int key, bool held)
{
    if (!close_menu(window) || key != KEY_ESCAPE)
        window->params.on_key(window->params.context, key, held);
}

static void press(struct window *window, int key, int x, int y)
{
    if (box_contains(window->view.window, x, y))
        point_at(window, x, y);
    bool held = key == window->key_down && clock_now() - window->last_press < repeat_seconds;
    window->key_down = key;
    window->last_press = clock_now();
    choose(window, key, held);
}

void input_handle_keys(struct window *window)
{
    for (struct keystroke stroke; keyboard_next(&stroke);) {
        if (!stroke.down)
            window->key_down = 0;
        else if (stroke.key)
            press(window, stroke.key, stroke.x, stroke.y);
    }
}

static void click(struct window *window)
{
    int item = overlay_item_pointed_at(&window->overlay, &window->view);
    if (item >= 0) {
        choose(window, window->overlay.menu.items[item].key, false);
    } else if (!close_menu(window)) {
        bool second = clock_now() - window->last_click < double_click_seconds;
        window->last_click = second ? 0 : clock_now();
        window->dragging = !second;
        if (second)
            window_toggle_fullscreen(window);
    }
}

static void on_button(int button, int state, int x, int y)
{
    struct window *window = the_window;
    input_handle_keys(window);
    window->dragging = false;
    point_at(window, x, y);
    if (button == GLUT_LEFT_BUTTON && state == GLUT_DOWN)
        click(window);
    if (button == GLUT_RIGHT_BUTTON && state == GLUT_DOWN && !close_menu(window))
        open_menu(window);
    if ((button == BUTTON_WHEEL_UP || button == BUTTON_WHEEL_DOWN) && state == GLUT_DOWN &&
        !window->overlay.menu_open)
        choose(window, button == BUTTON_WHEEL_UP ? KEY_WHEEL_UP : KEY_WHEEL_DOWN, false);
}

static void on_motion(int x, int y)
{
    struct window *window = the_window;
    input_handle_keys(window);
    point_at(window, x, y);
    if (window->dragging && window->view.on[VIEW_SPLIT]) {
        view_move_divider(&window->view, x);
        window->redraw_due = 0;
    }
}

void input_listen(void)
{
    keyboard_listen();
    glutMouseFunc(on_button);
    glutMotionFunc(on_motion);
    glutPassiveMotionFunc(on_motion);
}
