#include "filter/kinds/network_wires.h"

#include "base/numbers.h"

#include <stdlib.h>

enum { MAX_WIRES = 1 << 18, BUCKETS = 2 * MAX_WIRES, NO_WIRE = -1 };

/* Every `step`-th wire of a sorted list. */
struct comb {
    const int *wires;
    int count, step;
};

bool wires_open(struct network *network, struct network_shape shape, struct error *error)
{
    *network = (struct network){.shape = shape,
                                .wires = calloc(MAX_WIRES, sizeof(struct wire)),
                                .buckets = calloc(BUCKETS, sizeof(int))};
    if (network->wires && network->buckets)
        return true;
    network_free(network);
    return error_memory(error);
}

void network_free(struct network *network)
{
    free(network->wires);
    free(network->buckets);
    *network = (struct network){0};
}

/* The bucket of a tap or a minimum, or the empty one where it belongs. */
static int *bucket_of(const struct network *network, enum wire_kind kind, int a, int b)
{
    unsigned hash = ((unsigned)a * 2654435761U + (unsigned)b * 40503U + kind) % BUCKETS;
    for (; network->buckets[hash]; hash = (hash + 1) % BUCKETS) {
        const struct wire *wire = &network->wires[network->buckets[hash] - 1];
        if (wire->kind == kind && wire->a == a && wire->b == b)
            break;
    }
    return &network->buckets[hash];
}

/* Finds or adds a wire. A minimum brings its maximum along. */
static int intern(struct network *network, enum wire_kind kind, int a, int b)
{
    int *bucket = bucket_of(network, kind, a, b);
    if (!*bucket) {
        *bucket = network->count + 1;
        network->wires[network->count++] = (struct wire){.kind = kind, .a = a, .b = b};
        if (kind == WIRE_MIN)
            network->wires[network->count++] = (struct wire){.kind = WIRE_MAX, .a = a, .b = b};
    }
    return *bucket - 1;
}

int wires_tap(struct network *network, int x, int y)
{
    return intern(network, WIRE_TAP, x, y);
}

static int lesser(struct network *network, int a, int b)
{
    return intern(network, WIRE_MIN, min_int(a, b), max_int(a, b));
}

static struct comb every_other(struct comb comb, int first)
{
    return (struct comb){comb.wires + first * comb.step, (comb.count + 1 - first) / 2,
                         2 * comb.step};
}

/* Leaves out the wires that are sure to fall outside `ranks`, beside `others` more wires. */
static struct comb trim(struct comb comb, int others, struct range ranks, int *dropped_below)
{
    int below = max_int(ranks.begin - others, 0);
    *dropped_below += below;
    return (struct comb){comb.wires + below * comb.step, min_int(comb.count, ranks.end) - below,
                         comb.step};
}

/* Batcher's odd-even merge. Its last exchanges pair each odd rank with the next. Where the even
 * wires of one list are merged with the odd ones of the other, they pair each even rank with the
 * next instead. The way that keeps the first two wanted ranks together asks less of both halves. */
static void merge(struct network *network, struct comb a, struct comb b, struct range ranks,
                  int *merged)
{
    ranks.end = min_int(ranks.end, a.count + b.count);
    if (ranks.begin >= ranks.end)
        return;
    int dropped = 0, a_count = a.count;
    a = trim(a, b.count, ranks, &dropped);
    b = trim(b, a_count, ranks, &dropped);
    int begin = ranks.begin - dropped, end = ranks.end - dropped;
    if (a.count == 0 || b.count == 0) {
        struct comb only = a.count ? a : b;
        for (int rank = begin; rank < end; rank++)
            *merged++ = only.wires[rank * only.step];
        return;
    }
    if (a.count == 1 && b.count == 1) {
        for (int rank = begin; rank < end; rank++)
            *merged++ = lesser(network, *a.wires, *b.wires) + rank;
        return;
    }

    int crossed = begin > 0 && begin % 2 == 0, lag = 1 - crossed;
    /* Ranks 2i - lag and 2i - lag + 1 come from first[i] and second[i - lag]. */
    struct range pairs = {(begin + lag) / 2, (end - 1 + lag) / 2 + 1};
    struct range lagging = {max_int(pairs.begin - lag, 0), pairs.end - lag};
    struct sorted first = {.count = (a.count + 1) / 2 + (b.count + lag) / 2};
    struct sorted second = {.count = a.count + b.count - first.count};
    merge(network, every_other(a, 0), every_other(b, crossed), pairs, first.wires + pairs.begin);
    merge(network, every_other(a, 1), every_other(b, lag), lagging, second.wires + lagging.begin);
    for (int rank = begin; rank < end; rank++) {
        int i = (rank + lag) / 2;
        if (i < lag || i - lag >= second.count)
            *merged++ = first.wires[i];
        else if (i >= first.count)
            *merged++ = second.wires[i - lag];
        else
            *merged++ = lesser(network, first.wires[i], second.wires[i - lag]) + (rank + lag) % 2;
    }
}

struct sorted wires_merge(struct network *network, const struct sorted *a, const struct sorted *b,
                          struct range ranks)
{
    struct sorted merged = {.count = ranks.end - ranks.begin};
    merge(network, (struct comb){a->wires, a->count, 1}, (struct comb){b->wires, b->count, 1},
          ranks, merged.wires);
    return merged;
}

static void mark(struct network *network, int number)
{
    struct wire *wire = &network->wires[number];
    if (wire->age > 0) {
        struct wire *twin = &network->wires[wire->twin];
        twin->kept_for = max_int(twin->kept_for, wire->age);
        mark(network, wire->twin);
    } else if (!wire->used && wire->kind != WIRE_TAP) {
        mark(network, wire->a);
        mark(network, wire->b);
    }
    wire->used = true;
}

static void mark_from_medians(struct network *network)
{
    for (int i = 0; i < network->count; i++)
        network->wires[i].used = false;
    for (int y = 0; y < network->shape.tile_height; y++)
        for (int x = 0; x < network->shape.tile_width; x++)
            mark(network, network->medians[y][x]);
}

/* Pairs each wire with the one that does the same `age` tiles further down, if that one is used. */
static void find_twins(struct network *network, int age)
{
    struct wire *wires = network->wires;
    for (struct wire *wire = wires; wire < wires + network->count; wire++) {
        if (wire->kind == WIRE_TAP) {
            int y = wire->b + age * network->shape.tile_height;
            wire->below = *bucket_of(network, WIRE_TAP, wire->a, y) - 1;
        } else {
            int a = wires[wire->a].below, b = wires[wire->b].below;
            wire->below = *bucket_of(network, WIRE_MIN, min_int(a, b), max_int(a, b)) - 1;
            wire->below += wire->below != NO_WIRE && wire->kind == WIRE_MAX;
        }
        if (wire->below != NO_WIRE && wires[wire->below].used) {
            wire->twin = wire->below;
            wire->age = age;
        }
    }
}

void wires_mark_used(struct network *network)
{
    mark_from_medians(network);
    if (!network->shape.descends)
        return;
    for (int age = 1; age <= divide_up(network->shape.size - 1, network->shape.tile_height); age++)
        find_twins(network, age);
    mark_from_medians(network);
}
