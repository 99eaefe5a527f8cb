/* Sheets of BGRA pixels in OpenGL 3.3, and laying them on the window. All of these go with the
 * context that is current. */
#pragma once

#include "window/box.h"
#include "window/shader.h"

/* Starts as zeros. */
struct sheet {
    GLuint texture, framebuffer;
    int width, height; /* 0 while it is blank, and draws nothing */
};

/* `pixels` is an offset while a pixel buffer is bound. */
bool sheet_fill(struct sheet *sheet, const void *pixels, int width, int height,
                struct error *error);
void sheet_blank(struct sheet *sheet);

struct sheet_program {
    GLuint program;
    GLint corners;
    int window_height; /* kept by the owner */
};

bool sheet_program_open(struct sheet_program *program, struct error *error);

enum sheet_style {
    SHEET_MIRRORED = 1,
    SHEET_BLOCKY = 2,  /* enlarged pixels are not smoothed */
    SHEET_BLENDED = 4, /* its colours are multiplied by its alpha, and the rest shows through */
};

/* Stretches the sheet over `place`, and draws the part of it within `clip`. */
void sheet_draw(const struct sheet *sheet, const struct sheet_program *program, struct box place,
                struct box clip, int style);

void sheet_set_viewport(const struct sheet_program *program, struct box box);
