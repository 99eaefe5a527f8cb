/* Opening and closing the window, and its turn in the main loop. */
#include "base/clock.h"
#include "window/display.h"
#include "window/input.h"

#include <GL/freeglut.h>
#include <math.h>
#include <stdlib.h>

static void on_glut_error(const char *format, va_list arguments)
{
    (void)format, (void)arguments;
    display_give_up();
}

/* Warnings are ignored, since those that matter are followed by an error. */
static void on_glut_warning(const char *format, va_list arguments)
{
    (void)format, (void)arguments;
}

struct window *window_open(const struct window_params *params, struct error *error)
{
    struct window *window = error_allocate(sizeof *window, error);
    if (!window)
        return NULL;
    the_window = window;
    window->params = *params;
    window->view = (struct view){
        .on = {[VIEW_OVERLAY] = params->overlay, [VIEW_MARKS] = params->overlay}, .split = 0.5};
    window->redraw_due = INFINITY;

    glutInitErrorFunc(on_glut_error);
    glutInitWarningFunc(on_glut_warning);
    glutInit(&(int){1}, (char *[]){"camfilter", NULL});
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE);
    if (!box_is_empty(params->last_size))
        window_choose_size(window, params->last_size.width, params->last_size.height);
    else if (params->width > 0)
        window_choose_size(window, params->width, params->height);
    else
        window_choose_size(window, FRAME_USUAL_WIDTH, FRAME_USUAL_HEIGHT);
    glutInitWindowSize(window->asked_size.width, window->asked_size.height);
    if (!display_desktop().managed)
        glutInitWindowPosition(0, 0);
    glutCreateWindow(params->title);
    display_adopt_window();
    display_set_title(params->title);
    window->view.density = display_density();
    window_listen();
    input_listen();
    if (params->fullscreen)
        glutFullScreen();
    if (!painter_open(&window->painter, error))
        window_close(&window);
    return window;
}

/* freeglut puts it off until its next turn. */
static void destroy_window(void)
{
    glutDestroyWindow(glutGetWindow());
    glutMainLoopEvent();
}

void window_close(struct window **window)
{
    if (!*window)
        return;
    display_release_window(destroy_window);
    glutExit();
    the_window = NULL;
    free(*window);
    *window = NULL;
}

bool window_handle_events(struct window *window, struct error *error)
{
    if (clock_now() >= window->redraw_due) {
        window->redraw_due = INFINITY; /* a hidden window is not drawn */
        glutPostRedisplay();
    }
    /* glutMainLoop() cannot be woken for a new frame, short of spinning in an idle callback. */
    glutMainLoopEvent();
    input_handle_keys(window);
    if (display_take_close_request())
        window->params.on_close(window->params.context);
    *error = window->failure;
    return error->status == EXIT_DONE;
}
