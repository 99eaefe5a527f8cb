/* Draws keypoints as rings, in the context that is current. */
#pragma once

#include "base/keypoint.h"
#include "window/shader.h"

/* Its objects go with the context. */
struct rings {
    GLuint program, buffer, texture;
    int count;
    int width, height; /* of the picture that they belong to */
};

bool rings_open(struct rings *rings, struct error *error);
void rings_set(struct rings *rings, const struct keypoint *points, int count, int width,
               int height);

/* Over a picture that fills a viewport of this size. Leaves its own program in use. */
void rings_draw(const struct rings *rings, int across, int down);
