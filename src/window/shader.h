/* Building GLSL programs, in the context that is current. */
#pragma once

#include "base/error.h"

#include <epoxy/gl.h>

/* Gives 0 on failure. The program is freed with the context. */
GLuint shader_build(const char *vertex_source, const char *fragment_source, struct error *error);
