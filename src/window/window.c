#include "window/window.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "window/display.h"
#include "window/notice.h"
#include "window/painter.h"

#include <GL/freeglut.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double double_click_seconds = 0.35;
/* A changed overlay waits this long after a frame for the next, which a redraw would hold up. */
static const double next_frame_seconds = 0.1;

struct window {
    struct window_params params;
    struct painter painter;
    int id; /* 0 once freeglut has destroyed it */
    int width, height;
    double last_click, last_frame;
    bool overlay_changed; /* since it was drawn */
    char notice[NOTICE_TEXT];
};

/* freeglut's callbacks take no context. */
static struct window *the_window;

static void on_display(void)
{
    painter_draw(&the_window->painter, the_window->width, the_window->height);
    glutSwapBuffers();
    the_window->overlay_changed = false;
}

static void lay_out_notice(struct window *window)
{
    if (!*window->notice) {
        painter_set_overlay(&window->painter, NULL, 0, 0);
        return;
    }
    cairo_surface_t *panel = notice_draw(window->notice, window->width, window->height);
    painter_set_overlay(&window->painter, cairo_image_surface_get_data(panel),
                        cairo_image_surface_get_width(panel),
                        cairo_image_surface_get_height(panel));
    cairo_surface_destroy(panel);
}

static void on_reshape(int width, int height)
{
    the_window->width = width;
    the_window->height = height;
    lay_out_notice(the_window);
}

static void on_letter(unsigned char letter, int x, int y)
{
    (void)x, (void)y;
    the_window->params.on_key(the_window->params.context, tolower(letter));
}

static void on_special_key(int key, int x, int y)
{
    (void)x, (void)y;
    if (key == GLUT_KEY_F11)
        the_window->params.on_key(the_window->params.context, KEY_F11);
}

static void on_button(int button, int state, int x, int y)
{
    (void)x, (void)y;
    if (button != GLUT_LEFT_BUTTON || state != GLUT_DOWN)
        return;
    bool second = clock_now() - the_window->last_click < double_click_seconds;
    the_window->last_click = second ? 0 : clock_now();
    if (second)
        window_toggle_fullscreen(the_window);
}

static void on_close(void)
{
    the_window->id = 0;
    the_window->params.on_close(the_window->params.context);
}

static void choose_size(struct window *window, int width, int height)
{
    double room = fmin((double)glutGet(GLUT_SCREEN_WIDTH) / width,
                       (double)glutGet(GLUT_SCREEN_HEIGHT) / height);
    double scale = room >= 1 ? 1 : 0.9 * room;
    window->width = max_int((int)(width * scale), 1);
    window->height = max_int((int)(height * scale), 1);
}

struct window *window_open(const struct window_params *params, struct error *error)
{
    struct window *window = error_allocate(sizeof *window, error);
    if (!window)
        return NULL;
    the_window = window;
    window->params = *params;

    glutInit(&(int){1}, (char *[]){"camfilter", NULL});
    glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_CONTINUE_EXECUTION);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE);
    choose_size(window, params->width ? params->width : FRAME_USUAL_WIDTH,
                params->width ? params->height : FRAME_USUAL_HEIGHT);
    glutInitWindowSize(window->width, window->height);
    window->id = glutCreateWindow(params->title);
    glutDisplayFunc(on_display);
    glutReshapeFunc(on_reshape);
    glutKeyboardFunc(on_letter);
    glutSpecialFunc(on_special_key);
    glutMouseFunc(on_button);
    glutCloseFunc(on_close);
    if (params->fullscreen)
        glutFullScreen();
    if (!painter_open(&window->painter, error))
        window_close(&window);
    return window;
}

void window_close(struct window **window)
{
    if (!*window)
        return;
    glutExit();
    free(*window);
    *window = the_window = NULL;
}

double window_deadline(const struct window *window)
{
    return window->id && window->overlay_changed ? window->last_frame + next_frame_seconds
                                                 : INFINITY;
}

int window_handle_events(struct window *window)
{
    if (clock_now() >= window_deadline(window)) {
        window->overlay_changed = false; /* a hidden window is not drawn */
        glutPostRedisplay();
    }
    /* glutMainLoop() cannot be woken for a new frame, short of spinning in an idle callback. */
    while (window->id) {
        glutMainLoopEvent();
        if (window->id && !display_has_events())
            return display_descriptor();
    }
    return -1;
}

bool window_show(struct window *window, const struct frame *frame, struct error *error)
{
    if (!window->id)
        return true;
    if (window->params.width == 0 && window->painter.width == 0 && !glutGet(GLUT_FULL_SCREEN)) {
        choose_size(window, frame->shape.width, frame->shape.height);
        glutReshapeWindow(window->width, window->height);
    }
    if (!painter_upload(&window->painter, frame, error))
        return false;
    on_display();
    window->last_frame = clock_now();
    return true;
}

void window_set_notice(struct window *window, const char *text)
{
    if (!window->id || strncmp(window->notice, text, NOTICE_TEXT - 1) == 0)
        return;
    snprintf(window->notice, NOTICE_TEXT, "%s", text);
    lay_out_notice(window);
    window->overlay_changed = true;
}

void window_set_keypoints(struct window *window, const struct keypoint *points, int count,
                          int width, int height)
{
    if (!window->id)
        return;
    rings_set(&window->painter.rings, points, count, width, height);
    window->overlay_changed = true;
}

void window_set_title(struct window *window, const char *title)
{
    if (window->id)
        glutSetWindowTitle(title);
}

void window_toggle_fullscreen(struct window *window)
{
    if (window->id)
        glutFullScreenToggle();
}

const char *window_renderer(const struct window *window)
{
    return window->id ? (const char *)glGetString(GL_RENDERER) : "";
}
