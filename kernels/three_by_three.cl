/* Filters of 3 by 3 pixels on a CPU. They cost little more than a copy, so a work-item walks along
 * whole rows, where memory is fastest, and nothing passes through a patch.
 *
 * The file after this one defines filter_tile(), which makes TILE_HEIGHT chunks, one below the
 * other, with tap() and put(). */

enum place { LEFT_EDGE, INSIDE, RIGHT_EDGE, ANYWHERE };

#define TILE_PARAMETERS SOURCE source, TARGET target, int2 size, int left, int top, enum place place
#define TILE source, target, size, left, top, place

INLINE void filter_tile(TILE_PARAMETERS);

/* Shuffles that move a chunk by one pixel, either with the outermost one repeated, or with the
 * first or last one of the next chunk taken in. */
#define LEFT_AT_EDGE(i) i / 4 - (i > 0), i / 4, i / 4 + 1, i / 4 + 2
#define RIGHT_AT_EDGE(i) i / 4 + 1, i / 4 + 2, i / 4 + 3, i / 4 + 3 + (i / 4 + 4 < CHUNK)
#define LEFT(i) (i > 0 ? i / 4 - 1 : 2 * CHUNK - 1), i / 4, i / 4 + 1, i / 4 + 2
#define RIGHT(i) i / 4 + 1, i / 4 + 2, i / 4 + 3, i / 4 + 4

/* A chunk this wide is a cache line. Then a shuffle costs less than a load from two lines, and
 * there is time to ask for the lines ahead. */
#define BY_LINES (CHUNK == 16)
#if BY_LINES && !IMAGE_FRAMES
#define expect_soon(frame, column, row)                                                            \
    __builtin_prefetch((const void *)(size_t)(ROW_OF(frame, size, row) + (column)))
#else
#define expect_soon(frame, column, row) (void)0
#endif

/* `x` and `y` count from the pixel above and to the left of the tile. */
INLINE chunk tap(TILE_PARAMETERS, int x, int y)
{
    int row = top + y - 1;
    if (place == ANYWHERE)
        return read_chunk(source, size, left + x - 1, row, false);
    chunk own = read_chunk(source, size, left, row, true);
    if (x == 1) {
        expect_soon(source, left + 4 * CHUNK, within(row, size.y));
        return own;
    }
    if (x == 0 && place == LEFT_EDGE)
        return __builtin_shufflevector(own, own, EACH_QUAD(LEFT_AT_EDGE));
    if (x == 2 && place == RIGHT_EDGE)
        return __builtin_shufflevector(own, own, EACH_QUAD(RIGHT_AT_EDGE));
    if (!BY_LINES)
        return read_chunk(source, size, left + x - 1, row, true);
    chunk next = read_chunk(source, size, left + (x - 1) * CHUNK, row, true);
    return x == 0 ? __builtin_shufflevector(own, next, EACH_QUAD(LEFT))
                  : __builtin_shufflevector(own, next, EACH_QUAD(RIGHT));
}

INLINE void put(TILE_PARAMETERS, int y, chunk value)
{
    if (place == ANYWHERE) {
        write_chunk(target, size, left, top + y, value);
        return;
    }
    expect_soon(target, left + 2 * CHUNK, top + y);
    store_chunk(target, size, left, top + y, value);
}

LARGE void filter_rows(SOURCE source, TARGET target, int2 size, int top)
{
    if (IMAGE_FRAMES || size.x < 3 * CHUNK || size.y < TILE_HEIGHT) {
        for_rolled (int x = 0; x < size.x; x += CHUNK)
            filter_tile(source, target, size, x, top, ANYWHERE);
        return;
    }
    /* Where the width is not a whole number of chunks, the last tiles overlap the one before. */
    filter_tile(source, target, size, 0, top, LEFT_EDGE);
    for_rolled (int x = CHUNK; x + CHUNK < size.x; x += CHUNK)
        filter_tile(source, target, size, min(x, size.x - 2 * CHUNK), top, INSIDE);
    filter_tile(source, target, size, size.x - CHUNK, top, RIGHT_EDGE);
}

kernel GROUP_SIZE(1, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    /* The last tile is moved up into the frame, and belongs to the block in which it starts. */
    int last = max(height - TILE_HEIGHT, 0), bottom = BLOCK_TOP + BLOCK_HEIGHT;
    if (BLOCK_TOP > last)
        return;
    for_rolled (int y = BLOCK_TOP; y < (last < bottom ? height : bottom); y += TILE_HEIGHT)
        filter_rows(source, target, (int2)(width, height), min(y, last));
}
