#include "base/clock.h"
#include "window/display.h"
#include "window/state.h"

#include <GL/freeglut.h>
#include <math.h>

/* A changed overlay waits this long for the next frame, since a redraw would delay that frame. */
static const double next_frame_seconds = 0.1;

struct window *the_window;

static void prepare_overlay(struct window *window)
{
    overlay_prepare(&window->overlay, &window->view, &window->failure);
}

static void draw(struct window *window)
{
    const struct view *view = &window->view;
    const struct texture_program *program = &window->painter.program;
    painter_draw_picture(&window->painter, view);
    overlay_draw_status(&window->overlay, view, painter_is_split(&window->painter, view), program);
    painter_draw_lens(&window->painter, view);
    overlay_draw_menu(&window->overlay, view, program);
}

static void swap(struct window *window)
{
    glutSwapBuffers();
    glDeleteSync(window->drawing);
    window->drawing = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    window->redraw_due = INFINITY;
}

static void on_display(void)
{
    prepare_overlay(the_window);
    draw(the_window);
    swap(the_window);
}

static void on_reshape(int width, int height)
{
    struct window *window = the_window;
    window->view.window = (struct box){0, 0, width, height};
    bool fullscreen = window->fullscreen = display_is_fullscreen(glutGet(GLUT_FULL_SCREEN));
    if (!fullscreen)
        window->windowed_size = window->view.window;
    display_pace_swaps(fullscreen);
    overlay_outdate(&window->overlay);
    window_refresh_menu(window);
}

void window_listen(void)
{
    glutDisplayFunc(on_display);
    glutReshapeFunc(on_reshape);
}

void window_list_keys(struct window *window)
{
    window->params.list_keys(window->params.context, &window->overlay.menu);
    window->overlay.current[OVERLAY_MENU] = false;
}

void window_choose_size(struct window *window, int width, int height)
{
    struct desktop desktop = display_desktop();
    double share = fmin((double)desktop.area.width / width, (double)desktop.area.height / height);
    double most = fmin((double)desktop.inside_frame.width / width,
                       (double)desktop.inside_frame.height / height);
    double scale = most >= 1 ? 1 : fmin(0.9 * share, most);
    window->view.window = window->asked_size = window->windowed_size =
        (struct box){0, 0, max_int((int)(width * scale), 1), max_int((int)(height * scale), 1)};
    window->view.pointer_x = window->view.window.width / 2;
    window->view.pointer_y = window->view.window.height / 2;
}

int window_prepare_sleep(struct window *window, double *deadline)
{
    /* Text boxes are drawn now, between frames, so that no frame waits for them. */
    prepare_overlay(window);
    *deadline = fmin(*deadline, display_has_events() ? 0 : window->redraw_due);
    return display_descriptor();
}

bool window_is_ready(struct window *window)
{
    return !window->drawing || glClientWaitSync(window->drawing, 0, 0) != GL_TIMEOUT_EXPIRED;
}

bool window_show(struct window *window, struct frame *const frames[SIDES], struct error *error)
{
    struct frame_shape shape = frames[SIDE_MAIN]->shape;
    if (window->params.width == 0 && box_is_empty(window->params.last_size) &&
        window->view.picture_width == 0 && !glutGet(GLUT_FULL_SCREEN)) {
        window_choose_size(window, shape.width, shape.height);
        glutReshapeWindow(window->asked_size.width, window->asked_size.height);
        struct box place = box_centred(display_desktop().inside_frame, window->asked_size.width,
                                       window->asked_size.height);
        glutPositionWindow(place.x, place.y);
    }
    if (!painter_upload(&window->painter, frames, error))
        return false;
    window->view.picture_width = shape.width;
    window->view.picture_height = shape.height;
    prepare_overlay(window);
    draw(window);
    swap(window);
    window->last_frame = clock_now();
    return true;
}

struct mapped *window_memory(struct window *window)
{
    return &window->painter.mapped;
}

void window_release_frames(struct window *window)
{
    painter_release_frames(&window->painter);
}

static void redraw_soon(struct window *window)
{
    window->redraw_due = fmin(window->redraw_due, window->last_frame + next_frame_seconds);
}

void window_set_text(struct window *window, enum overlay_part part, const char *text)
{
    if (overlay_set_text(&window->overlay, part, text) && window->view.on[VIEW_OVERLAY])
        redraw_soon(window);
}

void window_set_hud(struct window *window, const struct hud *hud)
{
    window->overlay.hud = *hud;
    window->overlay.current[OVERLAY_HUD] = false;
    redraw_soon(window);
}

void window_set_marks(struct window *window, struct marks marks)
{
    if (overlay_set_marks(&window->overlay, marks))
        redraw_soon(window);
}

void window_refresh_menu(struct window *window)
{
    if (window->overlay.menu_open || window->view.on[VIEW_HELP]) {
        window_list_keys(window);
        redraw_soon(window);
    }
}

bool window_set_keypoints(struct window *window, const struct keypoint *points, int count,
                          int width, int height, struct error *error)
{
    redraw_soon(window);
    return keypoint_marks_set(&window->painter.marks, points, count, width, height, error);
}

const struct view *window_view(const struct window *window)
{
    return &window->view;
}

void window_switch(struct window *window, enum view_switch which, bool on)
{
    bool *switches = window->view.on;
    switches[which] = on;
    if (which == VIEW_TIMING)
        window->overlay.current[OVERLAY_HUD] = false;
    if (which == VIEW_HELP && on)
        window_list_keys(window);
    /* The usual arrow would hide the very pixel that is magnified. */
    glutSetCursor(switches[VIEW_LENS]    ? GLUT_CURSOR_CROSSHAIR
                  : switches[VIEW_SPLIT] ? GLUT_CURSOR_LEFT_RIGHT
                                         : GLUT_CURSOR_INHERIT);
    window->redraw_due = 0;
}

void window_set_title(struct window *window, const char *title)
{
    (void)window;
    display_set_title(title);
}

bool window_is_fullscreen(const struct window *window)
{
    return window->fullscreen;
}

void window_toggle_fullscreen(struct window *window)
{
    glutFullScreenToggle();
    window->redraw_due = 0; /* freeglut puts it off until its next turn */
}

struct box window_chosen_size(const struct window *window)
{
    struct box size = window->windowed_size;
    bool changed =
        size.width != window->asked_size.width || size.height != window->asked_size.height;
    return changed ? size : window->params.last_size;
}

const char *window_renderer(const struct window *window)
{
    (void)window;
    return (const char *)glGetString(GL_RENDERER);
}
