/* As move.cl, but the target's rows run along the source's columns. It works on squares whose side
 * is a chunk. */

/* These take pixels of two chunks by turns. */
#if VECTOR_LANES
#define FIRST_ZIPPED(i) (i) / 8, (i) / 8 + LANES, (i) / 8 + 1, (i) / 8 + 1 + LANES
#define SECOND_ZIPPED(i) FIRST_ZIPPED(i + 4 * LANES)
#define zip_first_halves(a, b) __builtin_shufflevector(a, b, EACH_QUAD(FIRST_ZIPPED))
#define zip_second_halves(a, b) __builtin_shufflevector(a, b, EACH_QUAD(SECOND_ZIPPED))
#else
#define zip_first_halves(a, b) (chunk)((a).s0, (b).s0, (a).s1, (b).s1)
#define zip_second_halves(a, b) (chunk)((a).s2, (b).s2, (a).s3, (b).s3)
#endif

/* Each round moves one bit of a pixel's column into its row, and one of its row into its column. */
INLINE void transpose(chunk rows[CHUNK])
{
    for_unrolled (int round = 1; round < CHUNK; round *= 2) {
        chunk before[CHUNK];
        for_unrolled (int i = 0; i < CHUNK; i++)
            before[i] = rows[i];
        for_unrolled (int i = 0; i < CHUNK / 2; i++) {
            rows[2 * i] = zip_first_halves(before[i], before[CHUNK / 2 + i]);
            rows[2 * i + 1] = zip_second_halves(before[i], before[CHUNK / 2 + i]);
        }
    }
}

/* With `whole`, the square lies within both frames. */
INLINE void turn_square(SOURCE source, TARGET target, int2 from, int2 size, int2 start, int2 step,
                        int x, int y, bool whole)
{
    int first = step.y > 0 ? y : y + CHUNK - 1, column = start.x + step.y * first;
    chunk rows[CHUNK];
    for_unrolled (int i = 0; i < CHUNK; i++)
        rows[i] = whole ? load_chunk(source, from, column, start.y + step.x * (x + i))
                        : read_broken_chunk(source, from, column, start.y + step.x * (x + i));
    transpose(rows);
    for_unrolled (int i = 0; i < CHUNK; i++) {
        if (whole)
            store_chunk(target, size, x, first + step.y * i, rows[i]);
        else
            write_chunk(target, size, x, first + step.y * i, rows[i]);
    }
}

RARE void turn_broken_square(SOURCE source, TARGET target, int2 from, int2 size, int2 start,
                             int2 step, int x, int y)
{
    turn_square(source, target, from, size, start, step, x, y, false);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void turn(SOURCE source, TARGET target, int width, int height,
                                            int source_width, int source_height, int left, int top,
                                            int across, int down)
{
    int2 size = (int2)(width, height), from = (int2)(source_width, source_height);
    int2 start = (int2)(left, top), step = (int2)(across, down);
    bool aligned =
        VECTOR_LANES || (CHUNKS_FIT(from) && CHUNKS_FIT(size) && (left + (down < 0)) % CHUNK == 0);
    for_cells (column, BLOCK_CHUNKS, row, BLOCK_HEIGHT / CHUNK) {
        int x = BLOCK_LEFT + column * CHUNK, y = BLOCK_TOP + row * CHUNK;
        if (x >= width || y >= height)
            continue;
        /* On a CPU, the block's last squares overlap their neighbours rather than the edge. */
        if (VECTOR_LANES) {
            x = max(min(x, width - CHUNK), BLOCK_LEFT);
            y = max(min(y, height - CHUNK), BLOCK_TOP);
        }
        if (aligned && x + CHUNK <= width && y + CHUNK <= height)
            turn_square(source, target, from, size, start, step, x, y, true);
        else
            turn_broken_square(source, target, from, size, start, step, x, y);
    }
}
