#include "window/texture.h"

#include "embedded.h"
#include "window/opengl.h"

static void create(struct texture *texture)
{
    glGenFramebuffers(1, &texture->framebuffer);
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
}

bool texture_fill(struct texture *texture, const void *pixels, int width, int height,
                  struct error *error)
{
    if (!texture->name)
        create(texture);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    if (width > 0 && width == texture->width && height == texture->height) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
        return true;
    }
    /* Unlike GL_RGBA8, GL_RGBA lets Mesa keep the bytes in their order, which is the window's. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    texture_blank(texture);
    if (glGetError() != GL_NO_ERROR)
        return error_fail(error,
                          "OpenGL cannot hold a %dx%d frame; use a smaller size or --no-window",
                          width, height);
    texture->width = width;
    texture->height = height;
    return true;
}

void texture_blank(struct texture *texture)
{
    texture->width = texture->height = 0;
}

bool texture_program_open(struct texture_program *program, struct error *error)
{
    if (!opengl_check_version(error))
        return false;
    program->program = shader_build(embedded_texture_vert, embedded_texture_frag, error);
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

void texture_set_viewport(const struct texture_program *program, struct box box)
{
    glViewport(box.x, program->window_height - box.y - box.height, box.width, box.height);
}

/* In software OpenGL a blit is one memcpy(), and takes a ninth of a shader's time. */
static void copy(const struct texture *texture, struct box part, int left, int top)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, texture->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name,
                           0);
    glBlitFramebuffer(part.x, part.y, part.x + part.width, part.y + part.height, left, top,
                      left + part.width, top - part.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void texture_draw(const struct texture *texture, const struct texture_program *program,
                  struct box place, struct box clip, int style)
{
    struct box drawn = box_overlap(place, clip), part = drawn;
    if (texture->width == 0 || box_is_empty(drawn))
        return;
    part.x -= place.x;
    part.y -= place.y;
    bool own_size = place.width == texture->width && place.height == texture->height;
    if (own_size && !style) {
        copy(texture, part, drawn.x, program->window_height - drawn.y);
        return;
    }
    if (style & TEXTURE_MIRRORED) {
        part.x = place.width - part.x;
        part.width = -part.width;
    }
    float across = (float)place.width, down = (float)place.height;
    glUseProgram(program->program);
    glUniform4f(program->corners, (float)part.x / across, (float)part.y / down,
                (float)(part.x + part.width) / across, (float)(part.y + part.height) / down);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    /* At its own size a texture is exact, whatever the precision of the driver's filtering. */
    GLint sampling = own_size || (style & TEXTURE_BLOCKY) ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, sampling);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, sampling);
    texture_set_viewport(program, drawn);
    if (style & TEXTURE_BLENDED)
        glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
}
