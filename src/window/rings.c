#include "window/rings.h"

#include "embedded.h"

bool rings_open(struct rings *rings, struct error *error)
{
    *rings = (struct rings){
        .program = shader_build(embedded_keypoint_vert, embedded_keypoint_frag, error)};
    glGenBuffers(1, &rings->buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, rings->buffer);
    glGenTextures(1, &rings->texture);
    return rings->program != 0;
}

void rings_set(struct rings *rings, const struct keypoint *points, int count, int width, int height)
{
    glBindBuffer(GL_TEXTURE_BUFFER, rings->buffer);
    glBufferData(GL_TEXTURE_BUFFER, count * (GLsizeiptr)sizeof *points, points, GL_STREAM_DRAW);
    rings->count = count;
    rings->width = width;
    rings->height = height;
}

void rings_draw(const struct rings *rings, int across, int down)
{
    glUseProgram(rings->program);
    glUniform2f(glGetUniformLocation(rings->program, "picture_size"), (float)rings->width,
                (float)rings->height);
    glUniform2f(glGetUniformLocation(rings->program, "viewport_size"), (float)across, (float)down);
    glBindTexture(GL_TEXTURE_BUFFER, rings->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, rings->buffer);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 6 * rings->count);
    glDisable(GL_BLEND);
}
