#include "window/opengl.h"

#include <epoxy/glx.h>

bool opengl_check_version(struct error *error)
{
    return epoxy_gl_version() >= 33 ||
           error_fail(error,
                      "the window needs OpenGL 3.3 but the display has %s; update its driver, or "
                      "run `export LIBGL_ALWAYS_SOFTWARE=1`",
                      (const char *)glGetString(GL_VERSION));
}

static bool make_context(Display *display)
{
    XVisualInfo *visual =
        glXChooseVisual(display, DefaultScreen(display), (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    if (!visual)
        return false;
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window unmapped = XCreateWindow(display, root, 0, 0, 1, 1, 0, visual->depth, InputOutput,
                                    visual->visual, CWColormap | CWBorderPixel, &attributes);
    GLXContext context = glXCreateContext(display, visual, NULL, True);
    XFree(visual);
    return context && glXMakeCurrent(display, unmapped, context);
}

const char *opengl_try(struct error *error)
{
    Display *display = XOpenDisplay(NULL);
    if (display && make_context(display))
        return opengl_check_version(error) ? (const char *)glGetString(GL_RENDERER) : NULL;
    error_set(error, EXIT_FAILED,
              "the display has no OpenGL driver; run `sudo apt install libgl1-mesa-dri`");
    return NULL;
}
