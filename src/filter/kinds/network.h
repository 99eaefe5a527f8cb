/* A network of minimum and maximum operations that finds the medians of a tile of neighbouring
 * windows, sorting once whatever they share. */
#pragma once

#include "base/error.h"

enum { NETWORK_MAX_SIZE = 31, NETWORK_MAX_TILE = 16 };

enum node_kind { NODE_TAP, NODE_MIN, NODE_MAX };

struct node {
    enum node_kind kind;
    int a, b;  /* two earlier nodes; for a tap, x and y from the first window's corner */
    bool used; /* some median depends on it */
};

struct network_shape {
    int size;                    /* of a window; odd */
    int tile_width, tile_height; /* in windows; powers of two */
};

struct network {
    struct network_shape shape;
    struct node *nodes; /* a maximum always directly follows the minimum of the same pair */
    int count;
    int medians[NETWORK_MAX_TILE][NETWORK_MAX_TILE]; /* nodes, by row and column */
};

bool network_generate(struct network *network, struct network_shape shape, struct error *error);
void network_free(struct network *network);
