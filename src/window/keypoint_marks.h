/* Draws keypoints as rings, in the context that is current. */
#pragma once

#include "base/keypoint.h"
#include "window/shader.h"

/* Starts as zeros. Its OpenGL objects are freed with the context. */
struct keypoint_marks {
    GLuint program, buffer, texture;
    int count;
    int width, height; /* of the picture that they belong to */
};

bool keypoint_marks_set(struct keypoint_marks *marks, const struct keypoint *points, int count,
                        int width, int height, struct error *error);

/* Draws the marks over a picture that fills a viewport of this size. */
void keypoint_marks_draw(const struct keypoint_marks *marks, int across, int down, bool mirrored);
