/* Draws a frame with OpenGL 3.3, in the context that is current. */
#pragma once

#include "base/frame.h"
#include "window/rings.h"

/* Its objects go with the context. */
struct painter {
    GLuint program, vertices, texture;
    int width, height; /* of the texture; 0 before the first frame */
    GLuint overlay;
    int overlay_width, overlay_height; /* 0 for none */
    struct rings rings;
};

bool painter_open(struct painter *painter, struct error *error);
bool painter_upload(struct painter *painter, const struct frame *frame, struct error *error);

/* BGRA multiplied by alpha, to be drawn near the bottom, pixel for pixel. May have no size. */
void painter_set_overlay(struct painter *painter, const uint8_t *pixels, int width, int height);

/* Draws the last frame as large as fits, with its aspect kept and black beside it. */
void painter_draw(const struct painter *painter, int width, int height);
