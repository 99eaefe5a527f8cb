#include "window/shader.h"

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint shader_build(const char *vertex_source, const char *fragment_source, struct error *error)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    error_set(error, EXIT_FAILED, "OpenGL cannot build the shaders; update its driver. It says: %s",
              log);
    return 0;
}
