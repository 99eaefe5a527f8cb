/* A drawn caller in a room, under a light of the test's choosing. */
#pragma once

#include "reference/reference.h"

/* Colours are 0xRRGGBB, as they look in good light. */
struct lit_scene {
    uint32_t skin, shirt, wall;
    bool bare;    /* the wall has no shelf and no sheet of paper */
    bool window;  /* one is blown out behind the head */
    bool empty;   /* the person has left */
    double shift; /* of the person to the right, in widths of the picture */
    double tilt;  /* of the camera, in heights */

    double light[3]; /* factors on blue, green and red light */
    double shade;    /* the share of that light which the person lacks */
    /* The lamp flickers by this share, so often a second. Its rows take `readout` seconds. */
    double flicker, hertz, readout;
    int noise; /* the most that a level is off */
};

/* Draws the picture at this time, and the map of ANALYSIS_PEOPLE. */
void lit_scene_draw(const struct lit_scene *scene, double time, struct picture picture,
                    float people[PEOPLE_ROWS][PEOPLE_COLUMNS]);
