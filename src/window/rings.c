#include "window/rings.h"

#include "embedded.h"

static bool open_rings(struct rings *rings, struct error *error)
{
    *rings = (struct rings){
        .program = shader_build(embedded_keypoint_vert, embedded_keypoint_frag, error)};
    glGenBuffers(1, &rings->buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, rings->buffer);
    glGenTextures(1, &rings->texture);
    return rings->program != 0;
}

bool rings_set(struct rings *rings, const struct keypoint *points, int count, int width, int height,
               struct error *error)
{
    if (!rings->program && !open_rings(rings, error))
        return false;
    glBindBuffer(GL_TEXTURE_BUFFER, rings->buffer);
    glBufferData(GL_TEXTURE_BUFFER, count * (GLsizeiptr)sizeof *points, points, GL_STREAM_DRAW);
    rings->count = count;
    rings->width = width;
    rings->height = height;
    return true;
}

void rings_draw(const struct rings *rings, int across, int down, bool mirrored)
{
    glUseProgram(rings->program);
    glUniform2f(glGetUniformLocation(rings->program, "picture_size"), (float)rings->width,
                (float)rings->height);
    glUniform2f(glGetUniformLocation(rings->program, "viewport_size"), (float)across, (float)down);
    glUniform1f(glGetUniformLocation(rings->program, "facing"), mirrored ? -1 : 1);
    glBindTexture(GL_TEXTURE_BUFFER, rings->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, rings->buffer);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 6 * rings->count);
    glDisable(GL_BLEND);
}
