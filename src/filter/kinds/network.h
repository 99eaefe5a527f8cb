/* A network of minimum and maximum operations that finds the medians of a tile of neighbouring
 * windows, sorting once whatever they share. */
#pragma once

#include "base/error.h"

enum { NETWORK_MAX_SIZE = 31, NETWORK_MAX_TILE = 16 };

/* A wire carries one value: a pixel, or the lesser or greater of two earlier wires. */
enum wire_kind { WIRE_TAP, WIRE_MIN, WIRE_MAX };

struct wire {
    enum wire_kind kind;
    int a, b;  /* two earlier wires; for a tap, x and y from the first window's corner */
    bool used; /* some median depends on it */

    /* Only in a network that descends. */
    int twin, age; /* unless `age` is 0, the wire `twin` had this value that many tiles earlier */
    int kept_for;  /* the greatest age of the wires whose twin this is */
    int below;     /* only while twins are sought */
};

struct network_shape {
    int size;                    /* of a window; odd */
    int tile_width, tile_height; /* in windows; powers of two */
    /* Tiles are done one below the other, and each recalls what those above it have sorted. Such
     * a tile is one or two windows wide. */
    bool descends;
};

struct network {
    struct network_shape shape;
    struct wire *wires; /* a maximum always directly follows the minimum of the same pair */
    int count;
    int *buckets;                                    /* hash table of wire numbers plus one */
    int medians[NETWORK_MAX_TILE][NETWORK_MAX_TILE]; /* wires, by row and column */
};

bool network_generate(struct network *network, struct network_shape shape, struct error *error);
void network_free(struct network *network);
