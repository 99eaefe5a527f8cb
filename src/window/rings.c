#include "window/rings.h"

#include "embedded.h"

bool rings_open(struct rings *rings, struct error *error)
{
    *rings = (struct rings){
        .program = shader_build(embedded_keypoint_vert, embedded_keypoint_frag, error)};
    glGenVertexArrays(1, &rings->vertices);
    glBindVertexArray(rings->vertices);
    glGenBuffers(1, &rings->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, rings->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(struct keypoint), NULL);
    glVertexAttribDivisor(0, 1);
    glEnableVertexAttribArray(0);
    return rings->program != 0;
}

void rings_set(struct rings *rings, const struct keypoint *points, int count, int width, int height)
{
    glBindBuffer(GL_ARRAY_BUFFER, rings->buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *points, points, GL_STREAM_DRAW);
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
    glBindVertexArray(rings->vertices);
    glEnable(GL_BLEND);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, rings->count);
    glDisable(GL_BLEND);
}
