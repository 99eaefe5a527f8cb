/* Moves the running mean to where things are now, lights it as they are now, and finds how far
 * this frame is from it. All that reads the change closely does so here, while it is in a cache. */

#define MOVED 0.12f /* the doubt that a move adds */

/* The six weights of a cubic spline, for a place that is this far beyond the third sample. Fewer
 * would blur the running mean, which is moved again and again. */
INLINE float8 spline_weights(float beyond)
{
    float8 at = (float8)((float3)(beyond), (float3)(1 - beyond), 0, 0);
    return ((at * (float8)(19, -114, 247, 247, -114, 19, 0, 0) +
             (float8)(-45, 270, -453, -453, 270, -45, 0, 0)) *
                at +
            (float8)(26, -156, -3, -3, -156, 26, 0, 0)) *
               at * (1.0f / 209) +
           (float8)(0, 0, 1, 1, 0, 0, 0, 0);
}

/* A block's row is 16 samples of brightness, or 8 of each colour. */
INLINE floats load_block(planes all, global const short *row, int column, bool colour)
{
#if CHUNK == 16
    typedef short8 stored_half __attribute__((aligned(2)));
    if (colour)
        return CONVERT(floats, (short16)(*(global const stored_half *)row,
                                         *(global const stored_half *)(row + all.pitch / 2)));
#endif
    int at = column * CHUNK;
    return load_shorts(row + (colour && at >= 8 ? all.pitch / 2 + at - 8 : at));
}

INLINE void store_block(planes all, global short *row, int column, bool colour, floats value)
{
#if CHUNK == 16
    if (colour) {
        short16 both = CONVERT(short16, nearest_of(value));
        *(global short8 *)row = both.lo, *(global short8 *)(row + all.pitch / 2) = both.hi;
        return;
    }
#endif
    int at = column * CHUNK;
    store_shorts(row + (colour && at >= 8 ? all.pitch / 2 + at - 8 : at), value);
}

INLINE void find_change(planes all, int x, int y, float2 motion, bool colour, SHARED floats *rows)
{
    int side = colour ? 8 : 16;
    bool moves = motion.x != 0 || motion.y != 0;
    global const float *gains = row_gains(all) + y;
    if (colour)
        x /= 2, y /= 2, motion /= 2;
    float2 whole = rounded(motion - 0.5f);
    float8 across = spline_weights(motion.x - whole.x), down = spline_weights(motion.y - whole.y);
    global const short *past = sample_at(all, PAST, colour, x, y);
    for_cells (column, 16 / CHUNK, row, moves ? side + 5 : 0) {
        global const short *first = past + (row + (int)whole.y - 2) * all.pitch + (int)whole.x - 2;
        floats sum = 0;
        for_unrolled (int i = 0; i < 6; i++)
            sum += ((float *)&across)[i] * load_block(all, first + i, column, colour);
        rows[row * (16 / CHUNK) + column] = sum;
    }
    group_barrier();
    global const short *now = sample_at(all, NOW, colour, x, y);
    global short *change = sample_at(all, CHANGE, colour, x, y);
    for_cells (column, 16 / CHUNK, row, side) {
        floats moved = 0;
        if (moves) {
            for_unrolled (int i = 0; i < 6; i++)
                moved += ((float *)&down)[i] * rows[(row + i) * (16 / CHUNK) + column];
        } else {
            moved = load_block(all, past + row * all.pitch, column, colour);
        }
        moved = kept_between(moved * gains[row << colour], colour ? -WHITE / 2 : 0,
                             colour ? WHITE / 2 : WHITE);
        store_block(all, change + row * all.pitch, column, colour,
                    load_block(all, now + row * all.pitch, column, colour) - moved);
    }
}

LARGE void follow_block(PLANES_ARGUMENTS, int x, int y, SHARED float *space, SHARED floats *rows)
{
    planes all = PLANES;
    for_unrolled (int picture = NOW; picture <= CHANGE; picture++) {
        /* Two blocks share a cache line of brightness, and four share one of colour. */
        for_unrolled (int i = 0; i < 8; i++)
            expect_ahead(sample_at(all, picture, 0, x & ~31, y + (x & 16) / 2 + i), 1);
        for_unrolled (int i = 0; i < 4; i++)
            expect_ahead(sample_at(all, picture, 1 + i / 2, (x & ~63) / 2 - 64,
                                   y / 2 + (x & 48) / 8 + i % 2),
                         1);
    }
    float2 motion = find_motion(all, estimate, x, y, space), in_cells = rounded(motion / 4);
    find_change(all, x, y, motion, false, rows);
    find_change(all, x, y, motion, true, rows + 21 * 16 / CHUNK);
    for_rolled (int row = y / 4 + ITEM; row < y / 4 + 4; row += GROUP_ITEMS)
        *(global float4 *)number_at(all, MOVED_DOUBT, x / 4, row) =
            load_float4(number_at(all, DOUBT, x / 4 + (int)in_cells.x, row + (int)in_cells.y)) +
            (motion.x != 0 || motion.y != 0 ? MOVED : 0);
}

/* CHANGE_SUMS are squared changes, scaled so that white noise gives its variance. */
enum { OF_PAIRS, OF_CELL, OF_COLOUR };

LARGE void sum_changes(PLANES_ARGUMENTS, int x, int y)
{
    planes all = PLANES;
    cells sums[3] = {0}, whole = 0, upper[4], lower[4];
    for_unrolled (int i = 0; i < 2; i++) {
        load_four(sample_at(all, CHANGE, 0, 4 * x, 4 * y + 2 * i), upper);
        load_four(sample_at(all, CHANGE, 0, 4 * x, 4 * y + 2 * i + 1), lower);
        cells left = upper[0] + upper[1] + lower[0] + lower[1];
        cells right = upper[2] + upper[3] + lower[2] + lower[3];
        sums[OF_PAIRS] += (left * left + right * right) / 16;
        whole += left + right;

        load_two(sample_at(all, CHANGE, 1 + i, 2 * x, 2 * y), upper);
        load_two(sample_at(all, CHANGE, 1 + i, 2 * x, 2 * y + 1), lower);
        cells colour = upper[0] + upper[1] + lower[0] + lower[1];
        sums[OF_COLOUR] += colour * colour / 8;
    }
    sums[OF_CELL] = whole * whole / 16;
    for_unrolled (int i = 0; i < 3; i++) {
        NUMBERS(all, CHANGE_SUMS + i, x, y) = sums[i];
        /* The outermost cells' neighbours. */
        if (x == 0) {
            *number_at(all, CHANGE_SUMS + i, -1, y) = 0;
            *number_at(all, CHANGE_SUMS + i, all.width / 4, y) = 0;
        }
    }
}

/* A work-group takes `span` pixels of a row of blocks. Every `spacing` blocks of the frame one
 * reports its noise, each frame other ones. A first frame only does that. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void follow(PLANES_ARGUMENTS, int span, int age, int reports,
                                              int spacing)
{
    SHARED float space[TOTALS_SPACE];
    SHARED floats rows[(21 + 13) * 16 / CHUNK];
    SHARED float4 parts[BLOCK_PARTS];
    int left = span * get_group_id(0), y = 16 * get_group_id(1);
    for_rolled (int x = left; x < left + span; x += 16) {
        if (age > 0)
            follow_block(PASS_PLANES, x, y, space, rows);
        global_barrier();
        int column = (x - BORDER) / 16,
            block = (y - BORDER) / 16 * (width / 16) + column - age % spacing;
        if (x >= BORDER && column < width / 16 && y >= BORDER && block >= 0 &&
            block % spacing == 0 && block / spacing < reports)
            measure_block(PASS_PLANES, x, y, age, block / spacing, parts);
    }
    for_cells (column, span / 4 / CELLS, row, age > 0 ? 4 : 0)
        sum_changes(PASS_PLANES, left / 4 + column * CELLS, y / 4 + row);
}
