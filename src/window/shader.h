/* Building GLSL programs, in the context that is current. */
#pragma once

#include "base/error.h"

#include <epoxy/gl.h>

/* 0 on failure. The program goes with the context. */
GLuint shader_build(const char *vertex_source, const char *fragment_source, struct error *error);
