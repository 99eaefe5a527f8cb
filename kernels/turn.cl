/* As move.cl, but the target's rows run along the source's columns. A tile is a chunk wide and
 * four rows high, and so is made of squares. */

/* Exchanges rows and columns in each square. */
INLINE void transpose(chunk rows[4])
{
#if VECTOR_LANES
#define BOTH_PIXELS(i) FOUR_FROM(i), FOUR_FROM(i + SECOND)
#define FIRST_PIXELS(i) BOTH_PIXELS(i), BOTH_PIXELS(i + 4)
#define SECOND_PIXELS(i) FIRST_PIXELS(i + 8)
    chunk pairs[4];
    for_unrolled (int i = 0; i < 2; i++) {
        pairs[i] = SHUFFLE_QUADS(rows[2 * i], rows[2 * i + 1], FIRST_PIXELS);
        pairs[2 + i] = SHUFFLE_QUADS(rows[2 * i], rows[2 * i + 1], SECOND_PIXELS);
    }
    for_unrolled (int i = 0; i < 4; i += 2) {
        rows[i] = SHUFFLE_QUADS(pairs[i], pairs[i + 1], FIRST_HALVES);
        rows[i + 1] = SHUFFLE_QUADS(pairs[i], pairs[i + 1], SECOND_HALVES);
    }
#else
    chunk a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    for_unrolled (int i = 0; i < 4; i++)
        rows[i] = (chunk)(WORD(a, i), WORD(b, i), WORD(c, i), WORD(d, i));
#endif
}

/* With `whole`, the squares lie within both frames. */
INLINE void turn_squares(SOURCE source, TARGET target, int2 from, int2 size, int2 start, int2 step,
                         int x, int y, bool whole)
{
    int column = step.y > 0 ? start.x + y : start.x - y - 3;
    chunk rows[4];
    for_unrolled (int i = 0; i < 4; i++) {
#define SOURCE_ROW(quad) (start.y + step.x * (x + 4 * quad + i))
#if VECTOR_LANES
#define SQUARE_ROW(quad) read_quad(source, from, column, SOURCE_ROW(quad), whole)
#else
#define SQUARE_ROW(quad) read_chunk(source, from, column, SOURCE_ROW(quad), whole)
#endif
        rows[i] = CHUNK_OF_QUADS(SQUARE_ROW);
    }
    transpose(rows);
    for_unrolled (int i = 0; i < 4; i++) {
        if (whole)
            store_chunk(target, size, x, y + (step.y > 0 ? i : 3 - i), rows[i]);
        else
            write_chunk(target, size, x, y + (step.y > 0 ? i : 3 - i), rows[i]);
    }
}

RARE void turn_broken_squares(SOURCE source, TARGET target, int2 from, int2 size, int2 start,
                              int2 step, int x, int y)
{
    turn_squares(source, target, from, size, start, step, x, y, false);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void turn(SOURCE source, TARGET target, int width, int height,
                                            int source_width, int source_height, int left, int top,
                                            int across, int down)
{
    int2 size = (int2)(width, height), from = (int2)(source_width, source_height);
    int2 start = (int2)(left, top), step = (int2)(across, down);
    bool aligned =
        VECTOR_LANES || (CHUNKS_FIT(from) && CHUNKS_FIT(size) && (left + (down < 0)) % CHUNK == 0);
    for_cells (column, BLOCK_CHUNKS, row, BLOCK_TILES) {
        int x = BLOCK_LEFT + column * CHUNK, y = BLOCK_TOP + row * TILE_HEIGHT;
        if (x >= width || y >= height)
            continue;
        /* On a CPU, the last squares overlap their neighbours rather than the edge. */
        if (VECTOR_LANES && width - BLOCK_LEFT >= CHUNK)
            x = min(x, width - CHUNK);
        if (aligned && x + CHUNK <= width && y + TILE_HEIGHT <= height)
            turn_squares(source, target, from, size, start, step, x, y, true);
        else
            turn_broken_squares(source, target, from, size, start, step, x, y);
    }
}
