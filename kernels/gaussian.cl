/* Gaussian blur in OpenCV's fixed point. A work-group sums a block's columns into local memory,
 * without rounding, and then sums along the rows of that.
 *
 * The host defines MAX_RADIUS, the tiling, and WEIGHT_PAIRS(F), which applies F to each weight and
 * the next, with PADDING zeros on both sides. A GENERAL program gets a table instead: the radius,
 * and then the weights with those zeros. */

#define PATCH_CHUNKS(radius) (BLOCK_CHUNKS + DIVIDE_UP(2 * ROUND_UP(radius, 4), CHUNK))
#define IS_SHORT (MAX_RADIUS <= 15)

/* Short sums are written out, so that their weights become constants and the zeros vanish. */
#if IS_SHORT
#define for_taps for_unrolled
#else
#define for_taps for_rolled
#endif

#if GENERAL
#define RADIUS radius
#define TABLE_PARAMETER constant int *table,
#define WINDOW_PARAMETERS(weights) , int radius, local const uint *weights
#define WINDOW(weights) , radius, weights
#else
#define RADIUS MAX_RADIUS
#define TABLE_PARAMETER
#define WINDOW_PARAMETERS(weights)
#define WINDOW(weights)
constant uint row_weights[] = {WEIGHT_PAIRS(ROW_WEIGHTS)};
constant uint neighbour_weights[] = {WEIGHT_PAIRS(NEIGHBOUR_WEIGHTS)};
#endif

/* Where the tables have the weights of the taps at `offset` from the centre and after it. */
#define PAIR_AT(offset) (PADDING + RADIUS + (offset))

INLINE bool counts(uint weights)
{
    return !IS_SHORT || weights != 0;
}

INLINE void sum_down(SOURCE source, int2 size, int x, int y, bool whole,
                     chunk sums[TILE_HEIGHT][2] WINDOW_PARAMETERS(row_weights))
{
    for_taps (int row = -RADIUS; row < TILE_HEIGHT + RADIUS; row += 2) {
        two_rows rows = rows_of(read_chunk(source, size, x, y + row, whole),
                                read_chunk(source, size, x, y + row + 1, whole));
        for_unrolled (int j = 0; j < TILE_HEIGHT; j++)
            if (counts(row_weights[PAIR_AT(row - j)]))
                rows_weigh(sums[j], rows, row_weights[PAIR_AT(row - j)]);
    }
}

/* `first` and `second` point at the sums for the two halves of the quad MARGIN to the left. */
INLINE chunk sum_across(local const uint *first,
                        local const uint *second WINDOW_PARAMETERS(neighbour_weights))
{
    chunk totals[4] = {(chunk)(TOTAL_START), (chunk)(TOTAL_START), (chunk)(TOTAL_START),
                       (chunk)(TOTAL_START)};
    for_taps (int x = 0; x <= 2 * MARGIN; x += 4) {
        for_unrolled (int pair = 0; pair < 2; pair++) {
            chunk sums = *(local const stored_chunk *)((pair ? second : first) + x);
            for_unrolled (int i = 0; i < 4; i++) {
                uint weights = neighbour_weights[PAIR_AT(x - MARGIN + 2 * pair - i)];
                if (counts(weights))
                    totals[i] = neighbours_weigh(totals[i], sums, weights);
            }
        }
    }
    return chunk_of_totals(totals);
}

/* A filter that builds on the blur defines these. */
#ifndef FINISH
#define FINISH(blurred, x, y) (blurred)
#define MORE_PARAMETERS
#endif

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target,
                                              TABLE_PARAMETER int width, int height MORE_PARAMETERS)
{
    local chunk patch[BLOCK_HEIGHT][2][PATCH_CHUNKS(MAX_RADIUS)];
    int2 size = (int2)(width, height);
    int left = BLOCK_LEFT, top = BLOCK_TOP;
#if GENERAL
    local uint row_weights[2 * (MAX_RADIUS + PADDING) + 1];
    local uint neighbour_weights[2 * (MAX_RADIUS + PADDING) + 1];
    int radius = table[0];
    for (int i = ITEM; i <= 2 * (radius + PADDING); i += GROUP_ITEMS) {
        row_weights[i] = ROW_WEIGHTS(table[i + 1], table[i + 2]);
        neighbour_weights[i] = NEIGHBOUR_WEIGHTS(table[i + 1], table[i + 2]);
    }
    group_barrier();
#endif

    for_cells (column, PATCH_CHUNKS(RADIUS), tile, BLOCK_TILES) {
        int row = tile * TILE_HEIGHT;
        int x = left - MARGIN + column * CHUNK;
        if (x >= width + MARGIN)
            continue;
        chunk sums[TILE_HEIGHT][2] = {0};
        if (chunk_is_whole(size, x))
            sum_down(source, size, x, top + row, true, sums WINDOW(row_weights));
        else
            sum_down(source, size, x, top + row, false, sums WINDOW(row_weights));
        for_unrolled (int j = 0; j < TILE_HEIGHT; j++) {
            patch[row + j][0][column] = sums[j][0];
            patch[row + j][1][column] = sums[j][1];
        }
    }
    group_barrier();

    for_cells (column, BLOCK_CHUNKS, row, BLOCK_HEIGHT) {
        int x = left + column * CHUNK;
        if (x >= width)
            continue;
        /* A lone weight of 256 does not fit the sums. */
        chunk blurred =
            RADIUS == 0
                ? fetch_chunk(source, size, x, top + row)
                : sum_across((local const uint *)&patch[row][0][column],
                             (local const uint *)&patch[row][1][column] WINDOW(neighbour_weights));
        write_chunk(target, size, x, top + row, FINISH(blurred, x, top + row));
    }
}
