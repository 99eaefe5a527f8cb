/* Median by a histogram of each column, after Perreault and Hebert: a window's histogram slides
 * along the row, as one column enters and one leaves. It needs a large cache for each work-item,
 * and its cost hardly depends on the size, which is an argument.
 *
 * A work-item takes one block. Histograms come in segments of 16 running totals: one over the
 * coarse bins, then one within each of those. */

#define SEGMENTS 17

#define STEP(i)                                                                                    \
    (uchar16)(i <= 0, i <= 1, i <= 2, i <= 3, i <= 4, i <= 5, i <= 6, i <= 7, i <= 8, i <= 9,      \
              i <= 10, i <= 11, i <= 12, i <= 13, i <= 14, 1)
/* What one sample in each bin adds to a segment. */
constant uchar16 steps[16] = {STEP(0),  STEP(1),  STEP(2),  STEP(3), STEP(4),  STEP(5),
                              STEP(6),  STEP(7),  STEP(8),  STEP(9), STEP(10), STEP(11),
                              STEP(12), STEP(13), STEP(14), STEP(15)};

/* Adds one channel of a row to the histograms of its columns, whose segments are COLUMNS apart,
 * and with `full` takes away another row. */
INLINE void move_columns(global uchar16 *column, int count, local const uchar *entering,
                         local const uchar *leaving, bool full)
{
    for (size_t i = 0; i < count; i++, column++) {
        size_t in = entering[4 * i], out = full ? leaving[4 * i] : 0;
        *column += full ? steps[in >> 4] - steps[out >> 4] : steps[in >> 4];
        column[(1 + (in >> 4)) * COLUMNS] += steps[in & 15];
        if (full)
            column[(1 + (out >> 4)) * COLUMNS] -= steps[out & 15];
    }
}

INLINE ushort16 sum_columns(global const uchar16 *columns, int count)
{
    ushort16 sum = 0;
    for (int i = 0; i < count; i++)
        sum += widen_segment(columns[i]);
    return sum;
}

/* The change as the window moves on from `columns`. */
INLINE ushort16 slide(global const uchar16 *columns, int window)
{
    return widen_segment(columns[window]) - widen_segment(columns[0]);
}

/* One channel of a row. A fine segment is brought up to date only when the median falls in it. */
INLINE void find_medians(global const uchar16 *columns, int count, int window, local uchar *medians)
{
    ushort16 fine_sums[16];
    int fine_places[16];
    for_unrolled (int i = 0; i < 16; i++)
        fine_places[i] = -MAX_SIZE;
    ushort rank = window * window / 2;
    ushort16 coarse = sum_columns(columns, window);

    for (int x = 0; x < count;) {
        int bin = count_at_most(coarse, rank);
        global const uchar16 *segments = columns + (1 + bin) * COLUMNS;
        ushort16 fine;
        if (2 * (x - fine_places[bin]) > window) {
            fine = sum_columns(segments + x, window);
        } else {
            fine = fine_sums[bin];
            for (int place = fine_places[bin]; place < x; place++)
                fine += slide(segments + place, window);
        }
        do {
            ushort16 totals[2] = {0, coarse}; /* the first for what lies below bin 0 */
            medians[4 * x] = 16 * bin + count_at_most(fine + ((ushort *)totals)[15 + bin], rank);
            coarse += slide(columns + x, window);
            fine += slide(segments + x, window);
        } while (++x < count && count_at_most(coarse, rank) == bin);
        fine_sums[bin] = fine;
        fine_places[bin] = x;
    }
}

/* Returns the bits that all of the pixels have. */
LARGE chunk read_row(SOURCE source, int2 size, int left, int y, int count, local chunk *row)
{
    chunk common = ~0U;
    for (int x = left; x < left + count; x += CHUNK)
        common &= *row++ = read_chunk(source, size, x, y, chunk_is_whole(size, x));
    return common;
}

kernel GROUP_SIZE(1, 1) void filter(SOURCE source, TARGET target, global uchar16 *restrict scratch,
                                    int width, int height, int window, int band, int strip)
{
    local chunk entering[COLUMNS / CHUNK + 2], leaving[COLUMNS / CHUNK + 2], medians[BLOCK_CHUNKS];
    int2 size = (int2)(width, height);
    int left = get_group_id(0) * strip, top = get_group_id(1) * band, radius = window / 2;
    int count = min(strip, width - left), bottom = min(top + band, height);
    int margin = ROUND_UP(radius, 4), span = count + 2 * margin, first = 4 * (margin - radius);
    global uchar16 *columns =
        scratch + (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * 4 * SEGMENTS * COLUMNS;

    /* Most frames are opaque, which saves a quarter of the work. */
    chunk common = ~0U;
    for (int y = max(top - radius, 0); y < min(bottom + radius, height); y++)
        common &= read_row(source, size, left - margin, y, span, entering);
    int channels = all(common >= 0xff000000) ? 3 : 4;
    for (int i = 0; i < BLOCK_CHUNKS; i++)
        medians[i] = 0xff000000;
    for (int segment = 0; segment < channels * SEGMENTS; segment++)
        for (int i = 0; i < count + window; i++)
            columns[segment * COLUMNS + i] = 0;

    for (int y = top - window; y < bottom; y++) {
        read_row(source, size, left - margin, y + radius, span, entering);
        if (y >= top)
            read_row(source, size, left - margin, y - radius - 1, span, leaving);
        for_rolled (int channel = 0; channel < channels; channel++) {
            global uchar16 *own = columns + channel * SEGMENTS * COLUMNS;
            local const uchar *in = (local const uchar *)entering + first + channel;
            if (y < top) {
                move_columns(own, count + 2 * radius, in, in, false);
                continue;
            }
            move_columns(own, count + 2 * radius, in,
                         (local const uchar *)leaving + first + channel, true);
            find_medians(own, count, window, (local uchar *)medians + channel);
        }
        for (int i = 0; y >= top && i * CHUNK < count; i++)
            write_chunk(target, size, left + i * CHUNK, y, medians[i]);
    }
}
