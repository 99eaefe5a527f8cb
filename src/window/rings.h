/* Draws keypoints as rings, in the context that is current. */
#pragma once

#include "base/keypoint.h"
#include "window/shader.h"

/* Starts as zeros. Its objects go with the context. */
struct rings {
    GLuint program, buffer, texture;
    int count;
    int width, height; /* of the picture that they belong to */
};

bool rings_set(struct rings *rings, const struct keypoint *points, int count, int width, int height,
               struct error *error);

/* Over a picture that fills a viewport of this size. */
void rings_draw(const struct rings *rings, int across, int down, bool mirrored);
