/* The parts that networks are made of. Equal operations are made only once. */
#pragma once

#include "filter/kinds/network.h"

/* From `begin` up to but not including `end`. */
struct range {
    int begin, end;
};

/* Wires in ascending order of their values. */
struct sorted {
    int count;
    int wires[NETWORK_MAX_SIZE * NETWORK_MAX_SIZE];
};

/* Makes a network without wires. */
bool wires_open(struct network *network, struct network_shape shape, struct error *error);

int wires_tap(struct network *network, int x, int y);

/* Merges two lists, and gives only these ranks of the result. */
struct sorted wires_merge(struct network *network, const struct sorted *a, const struct sorted *b,
                          struct range ranks);

/* Marks the wires that the medians need. In a network that descends, it also finds their twins. */
void wires_mark_used(struct network *network);
