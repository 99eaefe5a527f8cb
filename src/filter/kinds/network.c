/* The tile is halved again and again, down to single windows. Each part keeps a sorted list of the
 * samples that all its windows share; a half merges in the strip that it gains, and drops the ranks
 * that can no longer be a median. Equal operations are made once, so every strip and line that two
 * parts sort in the same way is shared.
 *
 * A network that descends sorts its strips in another way: row by row, and in groups that the tiles
 * above and below have too. */
#include "filter/kinds/network.h"

#include "base/numbers.h"
#include "filter/kinds/network_wires.h"

#include <string.h>

enum { X = 0, Y = 1 };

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

static struct sorted merge(struct network *network, struct sorted a, struct sorted b)
{
    return wires_merge(network, &a, &b, (struct range){0, a.count + b.count});
}

/* The samples that all of these windows cover, along one axis. */
static struct range shared_by(const struct network *network, struct range windows)
{
    return (struct range){windows.end - 1, windows.begin + network->shape.size};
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

static struct sorted sort_samples(struct network *network, int axis, struct range along, int at)
{
    if (length(along) == 1) {
        int x = axis == X ? along.begin : at, y = axis == X ? at : along.begin;
        return (struct sorted){.count = 1, .wires = {wires_tap(network, x, y)}};
    }
    int cut = along.begin + length(along) / 2;
    struct sorted first = sort_samples(network, axis, (struct range){along.begin, cut}, at);
    return merge(network, first, sort_samples(network, axis, (struct range){cut, along.end}, at));
}

/* One line of the samples that `windows` share, grown from the shorter line of their parent. */
static struct sorted sort_line(struct network *network, int axis, struct range windows, int at)
{
    struct range line = shared_by(network, windows);
    struct range inner = shared_by(network, parent_of(windows));
    if (length(windows) == (axis == X ? network->shape.tile_width : network->shape.tile_height) ||
        length(inner) <= 0)
        return sort_samples(network, axis, line, at);
    struct sorted known = sort_line(network, axis, parent_of(windows), at);
    return merge(network, known, sort_samples(network, axis, gain(line, inner), at));
}

static struct sorted sort_strip(struct network *network, int axis, struct range windows,
                                struct range lines)
{
    if (length(lines) == 1)
        return sort_line(network, axis, windows, lines.begin);
    int cut = cut_of(lines);
    struct sorted first = sort_strip(network, axis, windows, (struct range){lines.begin, cut});
    return merge(network, first,
                 sort_strip(network, axis, windows, (struct range){cut, lines.end}));
}

/* Where to cut rows so that tiles above and below sort the same groups: one group has a power of
 * two rows, and if possible it starts where the rows that a whole tile shares do. */
static int cut_between_tiles(const struct network *network, struct range rows)
{
    int group = 1, period = network->shape.tile_height;
    while (2 * group < length(rows))
        group *= 2;
    bool at_end = (rows.begin + 1) % period != 0 && (rows.end - group + 1) % period == 0;
    return at_end ? rows.end - group : rows.begin + group;
}

/* Gives these ranks of a rectangle of samples, which is sorted row by row. */
static struct sorted sort_rows(struct network *network, struct range columns, struct range rows,
                               struct range ranks)
{
    if (length(rows) == 1)
        return sort_samples(network, X, columns, rows.begin);
    int cut = cut_between_tiles(network, rows);
    struct sorted groups[2];
    for (int i = 0; i < 2; i++) {
        struct range group = {i ? cut : rows.begin, i ? rows.end : cut};
        groups[i] =
            sort_rows(network, columns, group, (struct range){0, length(columns) * length(group)});
    }
    return wires_merge(network, &groups[0], &groups[1], ranks);
}

/* Which ranks of the candidates and `more` samples may be a median. A sample with more than half of
 * the window above or below it is not. The others are counted as dropped. */
static struct range drop_extremes(const struct network *network, struct part *part, int more)
{
    int size = network->shape.size, half = size * size / 2, count = part->candidates.count + more;
    int below = max_int(count + part->dropped_above - 1 - half, 0);
    int above = max_int(count + part->dropped_below - 1 - half, 0);
    part->dropped_below += below;
    part->dropped_above += above;
    return (struct range){below, count - above};
}

static void absorb_rows(struct network *network, struct part *part, struct range columns,
                        struct range rows)
{
    int count = length(columns) * length(rows);
    struct range ranks = drop_extremes(network, part, count);
    if (part->candidates.count == 0) {
        part->candidates = sort_rows(network, columns, rows, ranks);
        return;
    }
    struct sorted more = sort_rows(network, columns, rows, (struct range){0, count});
    part->candidates = wires_merge(network, &part->candidates, &more, ranks);
}

/* Takes in `lines`, counted along `axis`, that the part's windows have come to share. */
static void absorb(struct network *network, struct part *part, int axis, struct range lines)
{
    struct range windows = part->windows[!axis], along = shared_by(network, windows);
    if (length(lines) <= 0 || length(along) <= 0)
        return;
    if (!network->shape.descends) {
        struct sorted all =
            merge(network, part->candidates, sort_strip(network, !axis, windows, lines));
        struct range ranks = drop_extremes(network, part, all.count - part->candidates.count);
        part->candidates.count = length(ranks);
        memcpy(part->candidates.wires, all.wires + ranks.begin,
               (size_t)length(ranks) * sizeof(int));
    } else if (axis == X) {
        absorb_rows(network, part, lines, along);
    } else if (length(windows) == network->shape.tile_width) {
        absorb_rows(network, part, along, lines);
    } else {
        /* The part that the neighbours share is sorted already, and the corner costs least last. */
        struct range inner = shared_by(network, parent_of(windows));
        absorb_rows(network, part, inner, lines);
        absorb_rows(network, part, gain(along, inner), lines);
    }
}

static void solve(struct network *network, const struct part *part)
{
    const struct range *windows = part->windows;
    if (length(windows[X]) == 1 && length(windows[Y]) == 1) {
        network->medians[windows[Y].begin][windows[X].begin] = part->candidates.wires[0];
        return;
    }
    int axis = length(windows[X]) >= length(windows[Y]) ? X : Y;
    int step = length(windows[axis]) / 2;
    for (int begin = windows[axis].begin; begin < windows[axis].end; begin += step) {
        struct part half = *part;
        half.windows[axis] = (struct range){begin, begin + step};
        absorb(network, &half, axis,
               gain(shared_by(network, half.windows[axis]), shared_by(network, windows[axis])));
        solve(network, &half);
    }
}

bool network_generate(struct network *network, struct network_shape shape, struct error *error)
{
    if (!wires_open(network, shape, error))
        return false;
    struct part whole = {.windows = {{0, shape.tile_width}, {0, shape.tile_height}}};
    int axis = shape.tile_width >= shape.tile_height ? X : Y;
    absorb(network, &whole, axis, shared_by(network, whole.windows[axis]));
    solve(network, &whole);
    wires_mark_used(network);
    return true;
}
