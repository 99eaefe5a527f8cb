/* Finds where each person is in the maps of ANALYSIS_PEOPLE. */
#pragma once

#include "filter/filter.h"

#include <stdint.h>

enum { PEOPLE_CELLS = PEOPLE_COLUMNS * PEOPLE_ROWS, PEOPLE_MOST = 16 };

/* One person, or several who touch. All numbers are shares of the picture's sides or area. They
 * follow the bulk of the body, so that an arm changes them little. */
struct person {
    double left, right, top, bottom;
    double middle; /* half of the body lies to the left of this */
    double level;  /* the height of its centre of mass */
    double crown;  /* its top near the middle, which a hand seldom reaches */
    double area;
};

struct people {
    struct person each[PEOPLE_MOST];
    int count;
};

/* Starts as zeros. */
struct people_finder {
    float recent[PEOPLE_CELLS]; /* above 0 where the last maps agree on somebody */
    bool unvisited[PEOPLE_CELLS];
    uint16_t patch[PEOPLE_CELLS];
};

/* Leaves out specks, and what is only there for a moment. `seconds` have passed since the last
 * map; with INFINITY, this one alone counts. */
struct people people_find(struct people_finder *finder, const float *map, double seconds);
