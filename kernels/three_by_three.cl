/* Filters of 3 by 3 pixels on a CPU. They cost little more than a copy, so a work-item walks along
 * whole rows, where memory is fastest, and nothing passes through a patch.
 *
 * The file before this one defines filter_tile(), which makes TILE_HEIGHT chunks, one below the
 * other. Its taps are by row, from the one above, and are the chunks at x - 1, x and x + 1. */

enum place { LEFT_EDGE, INSIDE, RIGHT_EDGE, ANYWHERE };

/* The neighbours of a chunk at an edge of the frame, where the outermost pixel is repeated. */
#define LEFT_OF_QUAD(i) i / 4 - (i > 0), i / 4, i / 4 + 1, i / 4 + 2
#define RIGHT_OF_QUAD(i) i / 4 + 1, i / 4 + 2, i / 4 + 3, i / 4 + 3 + (i / 4 + 4 < CHUNK)
#define NEIGHBOURS(side, value) __builtin_shufflevector(value, value, EACH_QUAD(side))

INLINE void make_tile(SOURCE source, TARGET target, int2 size, int x, int y, enum place place)
{
    chunk taps[TILE_HEIGHT + 2][3], results[TILE_HEIGHT];
    for_unrolled (int j = 0; j < TILE_HEIGHT + 2; j++) {
        bool whole = place != ANYWHERE;
        int row = y + j - 1;
        chunk middle = taps[j][1] = read_chunk(source, size, x, row, whole);
        taps[j][0] = place == LEFT_EDGE ? NEIGHBOURS(LEFT_OF_QUAD, middle)
                                        : read_chunk(source, size, x - 1, row, whole);
        taps[j][2] = place == RIGHT_EDGE ? NEIGHBOURS(RIGHT_OF_QUAD, middle)
                                         : read_chunk(source, size, x + 1, row, whole);
    }
    filter_tile(taps, results);
    /* Rows below the frame go to its last one, before that gets its own. */
    for_unrolled (int j = TILE_HEIGHT - 1; j >= 0; j--) {
        if (place == ANYWHERE)
            write_chunk(target, size, x, y + j, results[j]);
        else
            store_chunk(target, size, x, within(y + j, size.y), results[j]);
    }
}

LARGE void make_rows(SOURCE source, TARGET target, int2 size, int y)
{
    if (IMAGE_FRAMES || size.x <= CHUNK) {
        for_rolled (int x = 0; x < size.x; x += CHUNK)
            make_tile(source, target, size, x, y, ANYWHERE);
        return;
    }
    make_tile(source, target, size, 0, y, LEFT_EDGE);
    for_rolled (int x = CHUNK; x + CHUNK < size.x; x += CHUNK)
        make_tile(source, target, size, x, y, INSIDE);
    make_tile(source, target, size, size.x - CHUNK, y, RIGHT_EDGE);
}

kernel GROUP_SIZE(1, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    for_rolled (int y = BLOCK_TOP; y < min(BLOCK_TOP + BLOCK_HEIGHT, height); y += TILE_HEIGHT)
        make_rows(source, target, (int2)(width, height), y);
}
