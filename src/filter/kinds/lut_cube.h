/* The .cube format of Adobe and DaVinci Resolve: a 1D table, a 3D table, or one after the other. */
#pragma once

#include "base/error.h"

enum { CUBE_MAX_1D_SIZE = 65536, CUBE_MAX_3D_SIZE = 129, CUBE_MAX_BYTES = 96 << 20 };

/* Channels are in the file's order, which is red, green and blue, and white is 1. */
struct cube_table {
    int size;               /* entries along an axis; 0 if the file has no such table */
    int count;              /* entries in all */
    double low[3], high[3]; /* the inputs of the first and the last entry */
    float (*entries)[3];    /* in a 3D table, red changes fastest and blue slowest */
};

struct cube {
    struct cube_table curves, lattice;
};

/* Cuts up `text`, whose lines end in '\n'. `path` is for messages. Free the cube in any case. */
bool cube_parse(struct cube *cube, char *text, const char *path, struct error *error);
void cube_free(struct cube *cube);

/* Where an input lies along a channel's axis, from 0 to the table's size less 1. */
double cube_place(const struct cube_table *table, int channel, double input);
/* What the 1D table makes of an input. Without one, that is the input. */
double cube_curve(const struct cube *cube, int channel, double input);
