#include "window/painter.h"

#include "base/numbers.h"
#include "embedded.h"

static void set_sampling(GLint sampling)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, sampling);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, sampling);
}

bool painter_open(struct painter *painter, struct error *error)
{
    if (epoxy_gl_version() < 33)
        return error_fail(error,
                          "the window needs OpenGL 3.3 but the display has %s; update its driver, "
                          "or set LIBGL_ALWAYS_SOFTWARE=1",
                          glGetString(GL_VERSION));
    *painter = (struct painter){
        .program = shader_build(embedded_picture_vert, embedded_picture_frag, error)};
    if (!painter->program || !rings_open(&painter->rings, error))
        return false;
    glUseProgram(painter->program);
    glGenVertexArrays(1, &painter->vertices);
    glBindVertexArray(painter->vertices);
    glGenTextures(1, &painter->overlay);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glGenTextures(1, &painter->texture);
    glBindTexture(GL_TEXTURE_2D, painter->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glDisable(GL_DITHER);
    return true;
}

bool painter_upload(struct painter *painter, const struct frame *frame, struct error *error)
{
    int width = frame->shape.width, height = frame->shape.height;
    if (width == painter->width && height == painter->height) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                        frame->data);
        return true;
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 frame->data);
    if (glGetError() != GL_NO_ERROR)
        return error_fail(error,
                          "OpenGL cannot hold a %dx%d frame; use a smaller size or --no-window",
                          width, height);
    painter->width = width;
    painter->height = height;
    return true;
}

void painter_set_overlay(struct painter *painter, const uint8_t *pixels, int width, int height)
{
    glBindTexture(GL_TEXTURE_2D, painter->overlay);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    set_sampling(GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, painter->texture);
    painter->overlay_width = width;
    painter->overlay_height = height;
}

static void draw_overlay(const struct painter *painter, int width, int height)
{
    glViewport((width - painter->overlay_width) / 2, (height - painter->overlay_height) / 12,
               painter->overlay_width, painter->overlay_height);
    glBindTexture(GL_TEXTURE_2D, painter->overlay);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
    glBindTexture(GL_TEXTURE_2D, painter->texture);
}

static void draw_frame(const struct painter *painter, int width, int height)
{
    if (painter->width == 0) {
        glClear(GL_COLOR_BUFFER_BIT);
        return;
    }
    int across = painter->width, down = painter->height;
    numbers_fit(&across, &down, width, height);
    if (across < width || down < height)
        glClear(GL_COLOR_BUFFER_BIT);

    /* At its own size the picture is exact, whatever the precision of the driver's filtering. */
    set_sampling(across == painter->width && down == painter->height ? GL_NEAREST : GL_LINEAR);
    glViewport((width - across) / 2, (height - down) / 2, across, down);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    const struct rings *rings = &painter->rings;
    if (rings->count > 0 && rings->width == painter->width && rings->height == painter->height) {
        rings_draw(rings, across, down);
        glUseProgram(painter->program);
    }
}

void painter_draw(const struct painter *painter, int width, int height)
{
    draw_frame(painter, width, height);
    if (painter->overlay_width > 0)
        draw_overlay(painter, width, height);
}
