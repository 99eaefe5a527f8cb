/* The tile is halved again and again, down to single windows. Each part keeps a sorted list of the
 * samples that all its windows share; a half merges in the strip that it gains, and drops the ranks
 * that can no longer be a median. Equal operations are made once, so every strip and line that two
 * parts sort in the same way is shared. */
#include "filter/kinds/network.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WIRES = 1 << 18, BUCKETS = 2 * MAX_WIRES, X = 0, Y = 1 };

struct generator {
    struct network *network;
    int *buckets; /* hash table of wire numbers plus one */
    int tile[2];
};

/* Wires in ascending order of their values. */
struct sorted {
    int count;
    int wires[NETWORK_MAX_SIZE * NETWORK_MAX_SIZE];
};

struct range {
    int begin, end;
};

/* Windows, by the corners they start at, and the samples they share that may still be a median. */
struct part {
    struct range windows[2];
    struct sorted candidates;
    int dropped_below, dropped_above;
};

static int length(struct range range)
{
    return range.end - range.begin;
}

/* Finds or adds a wire. A minimum brings its maximum along. */
static int intern(struct generator *generator, enum wire_kind kind, int a, int b)
{
    struct network *network = generator->network;
    unsigned hash = ((unsigned)a * 2654435761U + (unsigned)b * 40503U + kind) % BUCKETS;
    for (; generator->buckets[hash]; hash = (hash + 1) % BUCKETS) {
        const struct wire *wire = &network->wires[generator->buckets[hash] - 1];
        if (wire->kind == kind && wire->a == a && wire->b == b)
            return generator->buckets[hash] - 1;
    }
    int number = network->count;
    generator->buckets[hash] = number + 1;
    network->wires[network->count++] = (struct wire){.kind = kind, .a = a, .b = b};
    if (kind == WIRE_MIN)
        network->wires[network->count++] = (struct wire){.kind = WIRE_MAX, .a = a, .b = b};
    return number;
}

static void exchange(struct generator *generator, int a, int b, int *ordered)
{
    ordered[0] = intern(generator, WIRE_MIN, min_int(a, b), max_int(a, b));
    ordered[1] = ordered[0] + 1;
}

/* Batcher's odd-even merge of every `step`-th wire of two sorted lists. */
static void merge_every(struct generator *generator, const int *a, int a_count, const int *b,
                        int b_count, int step, int *merged)
{
    if (a_count == 0 || b_count == 0) {
        for (int i = 0; i < a_count + b_count; i++)
            merged[i] = (a_count ? a : b)[i * step];
        return;
    }
    if (a_count == 1 && b_count == 1) {
        exchange(generator, *a, *b, merged);
        return;
    }
    struct sorted even = {.count = (a_count + 1) / 2 + (b_count + 1) / 2};
    struct sorted odd = {.count = a_count / 2 + b_count / 2};
    merge_every(generator, a, (a_count + 1) / 2, b, (b_count + 1) / 2, 2 * step, even.wires);
    merge_every(generator, a + step, a_count / 2, b + step, b_count / 2, 2 * step, odd.wires);

    *merged++ = even.wires[0];
    int pairs = min_int(odd.count, even.count - 1);
    for (int i = 0; i < pairs; i++, merged += 2)
        exchange(generator, odd.wires[i], even.wires[i + 1], merged);
    if (odd.count > pairs)
        *merged = odd.wires[pairs];
    else if (even.count - 1 > pairs)
        *merged = even.wires[pairs + 1];
}

static struct sorted merge(struct generator *generator, struct sorted a, struct sorted b)
{
    struct sorted merged = {.count = a.count + b.count};
    merge_every(generator, a.wires, a.count, b.wires, b.count, 1, merged.wires);
    return merged;
}

/* The samples that all of these windows cover, along one axis. */
static struct range shared_by(const struct generator *generator, struct range windows)
{
    return (struct range){windows.end - 1, windows.begin + generator->network->shape.size};
}

static struct range parent_of(struct range windows)
{
    int begin = windows.begin & ~(2 * length(windows) - 1);
    return (struct range){begin, begin + 2 * length(windows)};
}

/* What is in `outer` but not in `inner`, which lies at one of its ends. */
static struct range gain(struct range outer, struct range inner)
{
    if (length(inner) <= 0)
        return outer;
    return outer.begin < inner.begin ? (struct range){outer.begin, inner.begin}
                                     : (struct range){inner.end, outer.end};
}

/* Where to cut a range: near its middle, and on the grid of pairs that its neighbours use. */
static int cut_of(struct range range)
{
    int cut = range.begin + length(range) / 2;
    return length(range) > 2 && length(range) <= 6 && cut % 2 == 0 ? cut + 1 : cut;
}

static struct sorted sort_samples(struct generator *generator, int axis, struct range along, int at)
{
    if (length(along) == 1) {
        int x = axis == X ? along.begin : at, y = axis == X ? at : along.begin;
        return (struct sorted){.count = 1, .wires = {intern(generator, WIRE_TAP, x, y)}};
    }
    int cut = along.begin + length(along) / 2;
    struct sorted first = sort_samples(generator, axis, (struct range){along.begin, cut}, at);
    return merge(generator, first,
                 sort_samples(generator, axis, (struct range){cut, along.end}, at));
}

/* One line of the samples that `windows` share, grown from the shorter line of their parent. */
static struct sorted sort_line(struct generator *generator, int axis, struct range windows, int at)
{
    struct range line = shared_by(generator, windows);
    struct range inner = shared_by(generator, parent_of(windows));
    if (length(windows) == generator->tile[axis] || length(inner) <= 0)
        return sort_samples(generator, axis, line, at);
    struct sorted known = sort_line(generator, axis, parent_of(windows), at);
    return merge(generator, known, sort_samples(generator, axis, gain(line, inner), at));
}

static struct sorted sort_strip(struct generator *generator, int axis, struct range windows,
                                struct range lines)
{
    if (length(lines) == 1)
        return sort_line(generator, axis, windows, lines.begin);
    int cut = cut_of(lines);
    struct sorted first = sort_strip(generator, axis, windows, (struct range){lines.begin, cut});
    return merge(generator, first,
                 sort_strip(generator, axis, windows, (struct range){cut, lines.end}));
}

/* A sample with more than half of the window above or below it is not the median. */
static void drop_extremes(const struct generator *generator, struct part *part)
{
    int size = generator->network->shape.size, half = size * size / 2;
    struct sorted *list = &part->candidates;
    int below = max_int(list->count + part->dropped_above - 1 - half, 0);
    int above = max_int(list->count + part->dropped_below - 1 - half, 0);
    list->count -= below + above;
    memmove(list->wires, list->wires + below, (size_t)list->count * sizeof *list->wires);
    part->dropped_below += below;
    part->dropped_above += above;
}

/* Takes in `lines`, counted along `axis`, that the part's windows have come to share. */
static void absorb(struct generator *generator, struct part *part, int axis, struct range lines)
{
    if (length(lines) <= 0 || length(shared_by(generator, part->windows[!axis])) <= 0)
        return;
    struct sorted strip = sort_strip(generator, !axis, part->windows[!axis], lines);
    part->candidates = merge(generator, part->candidates, strip);
    drop_extremes(generator, part);
}

static void solve(struct generator *generator, const struct part *part)
{
    const struct range *windows = part->windows;
    if (length(windows[X]) == 1 && length(windows[Y]) == 1) {
        generator->network->medians[windows[Y].begin][windows[X].begin] = part->candidates.wires[0];
        return;
    }
    int axis = length(windows[X]) >= length(windows[Y]) ? X : Y;
    int step = length(windows[axis]) / 2;
    for (int begin = windows[axis].begin; begin < windows[axis].end; begin += step) {
        struct part half = *part;
        half.windows[axis] = (struct range){begin, begin + step};
        absorb(generator, &half, axis,
               gain(shared_by(generator, half.windows[axis]), shared_by(generator, windows[axis])));
        solve(generator, &half);
    }
}

static void mark_used(struct network *network)
{
    for (int y = 0; y < network->shape.tile_height; y++)
        for (int x = 0; x < network->shape.tile_width; x++)
            network->wires[network->medians[y][x]].used = true;
    for (int i = network->count - 1; i >= 0; i--) {
        const struct wire *wire = &network->wires[i];
        if (wire->used && wire->kind != WIRE_TAP)
            network->wires[wire->a].used = network->wires[wire->b].used = true;
    }
}

bool network_generate(struct network *network, struct network_shape shape, struct error *error)
{
    *network = (struct network){.shape = shape, .wires = calloc(MAX_WIRES, sizeof(struct wire))};
    struct generator generator = {.network = network,
                                  .buckets = calloc(BUCKETS, sizeof(int)),
                                  .tile = {shape.tile_width, shape.tile_height}};
    bool allocated = network->wires && generator.buckets;
    if (allocated) {
        struct part whole = {.windows = {{0, shape.tile_width}, {0, shape.tile_height}}};
        int axis = shape.tile_width >= shape.tile_height ? X : Y;
        absorb(&generator, &whole, axis, shared_by(&generator, whole.windows[axis]));
        solve(&generator, &whole);
        mark_used(network);
    } else {
        network_free(network);
    }
    free(generator.buckets);
    return allocated || error_memory(error);
}

void network_free(struct network *network)
{
    free(network->wires);
    network->wires = NULL;
}
