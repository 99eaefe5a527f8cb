/* A feature that a detector has found. */
#pragma once

struct keypoint {
    float x, y;   /* in pixels, from the centre of the top left one */
    float radius; /* of the area that it describes */
    float angle;  /* in radians, clockwise from the right */
};
