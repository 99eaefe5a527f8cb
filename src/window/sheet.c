#include "window/sheet.h"

#include "embedded.h"

static void create(struct sheet *sheet)
{
    glGenFramebuffers(1, &sheet->framebuffer);
    glGenTextures(1, &sheet->texture);
    glBindTexture(GL_TEXTURE_2D, sheet->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
}

bool sheet_fill(struct sheet *sheet, const void *pixels, int width, int height, struct error *error)
{
    if (!sheet->texture)
        create(sheet);
    glBindTexture(GL_TEXTURE_2D, sheet->texture);
    if (width > 0 && width == sheet->width && height == sheet->height) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
        return true;
    }
    /* Unlike GL_RGBA8, GL_RGBA lets Mesa keep the bytes in their order, which is the window's. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    sheet_blank(sheet);
    if (glGetError() != GL_NO_ERROR)
        return error_fail(error,
                          "OpenGL cannot hold a %dx%d frame; use a smaller size or --no-window",
                          width, height);
    sheet->width = width;
    sheet->height = height;
    return true;
}

void sheet_blank(struct sheet *sheet)
{
    sheet->width = sheet->height = 0;
}

bool sheet_program_open(struct sheet_program *program, struct error *error)
{
    if (epoxy_gl_version() < 33)
        return error_fail(error,
                          "the window needs OpenGL 3.3 but the display has %s; update its driver, "
                          "or set LIBGL_ALWAYS_SOFTWARE=1",
                          glGetString(GL_VERSION));
    program->program = shader_build(embedded_sheet_vert, embedded_sheet_frag, error);
    if (!program->program)
        return false;
    program->corners = glGetUniformLocation(program->program, "corners");
    GLuint no_vertices;
    glGenVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DITHER);
    return true;
}

void sheet_set_viewport(const struct sheet_program *program, struct box box)
{
    glViewport(box.x, program->window_height - box.y - box.height, box.width, box.height);
}

/* For software OpenGL this is one memcpy(), and a ninth of the time that a shader takes. */
static void copy(const struct sheet *sheet, struct box part, int left, int top)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, sheet->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, sheet->texture,
                           0);
    glBlitFramebuffer(part.x, part.y, part.x + part.width, part.y + part.height, left, top,
                      left + part.width, top - part.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void sheet_draw(const struct sheet *sheet, const struct sheet_program *program, struct box place,
                struct box clip, int style)
{
    struct box drawn = box_overlap(place, clip), part = drawn;
    if (sheet->width == 0 || box_is_empty(drawn))
        return;
    part.x -= place.x;
    part.y -= place.y;
    bool own_size = place.width == sheet->width && place.height == sheet->height;
    if (own_size && !style) {
        copy(sheet, part, drawn.x, program->window_height - drawn.y);
        return;
    }
    if (style & SHEET_MIRRORED) {
        part.x = place.width - part.x;
        part.width = -part.width;
    }
    float across = (float)place.width, down = (float)place.height;
    glUseProgram(program->program);
    glUniform4f(program->corners, (float)part.x / across, (float)part.y / down,
                (float)(part.x + part.width) / across, (float)(part.y + part.height) / down);
    glBindTexture(GL_TEXTURE_2D, sheet->texture);
    /* At its own size a sheet is exact, whatever the precision of the driver's filtering. */
    GLint sampling = own_size || (style & SHEET_BLOCKY) ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, sampling);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, sampling);
    sheet_set_viewport(program, drawn);
    if (style & SHEET_BLENDED)
        glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
}
