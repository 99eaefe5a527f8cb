/* BGRA textures in OpenGL 3.3, and drawing them in the window. They belong to the current context,
 * and are freed with it. */
#pragma once

#include "window/box.h"
#include "window/shader.h"

/* Starts as zeros. */
struct texture {
    GLuint name, framebuffer;
    int width, height; /* 0 while it is blank, and draws nothing */
};

/* `pixels` is an offset while a pixel buffer is bound. */
bool texture_fill(struct texture *texture, const void *pixels, int width, int height,
                  struct error *error);
void texture_blank(struct texture *texture);

struct texture_program {
    GLuint program;
    GLint corners;
    int window_height; /* kept by the owner */
};

bool texture_program_open(struct texture_program *program, struct error *error);

enum texture_style {
    TEXTURE_MIRRORED = 1,
    TEXTURE_BLOCKY = 2,  /* enlarged pixels are not smoothed */
    TEXTURE_BLENDED = 4, /* its colours are multiplied by its alpha, and the rest shows through */
};

/* Stretches the texture over `place`, and draws the part of it within `clip`. */
void texture_draw(const struct texture *texture, const struct texture_program *program,
                  struct box place, struct box clip, int style);

void texture_set_viewport(const struct texture_program *program, struct box box);
