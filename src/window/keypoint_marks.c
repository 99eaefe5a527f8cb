#include "window/keypoint_marks.h"

#include "embedded.h"

static bool open_marks(struct keypoint_marks *marks, struct error *error)
{
    *marks = (struct keypoint_marks){
        .program = shader_build(embedded_keypoint_vert, embedded_keypoint_frag, error)};
    glGenBuffers(1, &marks->buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, marks->buffer);
    glGenTextures(1, &marks->texture);
    return marks->program != 0;
}

bool keypoint_marks_set(struct keypoint_marks *marks, const struct keypoint *points, int count,
                        int width, int height, struct error *error)
{
    if (!marks->program && !open_marks(marks, error))
        return false;
    glBindBuffer(GL_TEXTURE_BUFFER, marks->buffer);
    glBufferData(GL_TEXTURE_BUFFER, count * (GLsizeiptr)sizeof *points, points, GL_STREAM_DRAW);
    marks->count = count;
    marks->width = width;
    marks->height = height;
    return true;
}

void keypoint_marks_draw(const struct keypoint_marks *marks, int across, int down, bool mirrored)
{
    glUseProgram(marks->program);
    glUniform2f(glGetUniformLocation(marks->program, "picture_size"), (float)marks->width,
                (float)marks->height);
    glUniform2f(glGetUniformLocation(marks->program, "viewport_size"), (float)across, (float)down);
    glUniform1f(glGetUniformLocation(marks->program, "facing"), mirrored ? -1 : 1);
    glBindTexture(GL_TEXTURE_BUFFER, marks->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, marks->buffer);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 6 * marks->count);
    glDisable(GL_BLEND);
}
