/* Shrinks by whole factors, with up to MAX_FACTOR across: each pixel is the mean of a box. */

/* The boxes of the chunk at `x`, side by side, have `across` chunks in each row. This reads one. */
INLINE chunk read_boxes(SOURCE source, int2 size, int x, int y, int across, int part, bool whole)
{
    if (APART == 1)
        return read_chunk(source, size, x * across + part * CHUNK, y, whole);
    if (across == CHUNK)
        return load_chunk(source, size, column_of(x, part, size.x / CHUNK) * CHUNK, y);
    chunk value;
    for_unrolled (int i = 0; i < CHUNK; i++) {
        int place = part * CHUNK + i, box = column_of(x, place / across, size.x / across);
        WORD(value, i) = load_pixel(source, size, box * across + place % across, y);
    }
    return value;
}

/* `across` has to be known at compile time. */
INLINE chunk box_means(SOURCE source, int2 size, int x, int y, int across, int down, bool whole)
{
    /* Even and odd channels apart, so that each has 16 bits. */
    chunk columns[2][MAX_FACTOR] = {0}, result = 0;
    for (int row = 0; row < down; row++) {
        for_unrolled (int i = 0; i < across; i++) {
            chunk value = read_boxes(source, size, x, y * down + row, across, i, whole);
            columns[0][i] += value & 0x00ff00ff;
            columns[1][i] += value >> 8 & 0x00ff00ff;
        }
    }
    float share = 1.0f / (across * down);
    for_unrolled (int odd = 0; odd < 2; odd++) {
        chunk boxes = 0;
        for_unrolled (int k = 0; k < across; k++) {
            chunk picked;
            for_unrolled (int i = 0; i < CHUNK; i++)
                WORD(picked, i) =
                    WORD(columns[odd][(i * across + k) / CHUNK], (i * across + k) % CHUNK);
            boxes += picked;
        }
        result |= (as_chunk(floats_of(boxes & 0xffff) * share + 0x1p23f) & 0xff) << 8 * odd;
        result |= (as_chunk(floats_of(boxes >> 16) * share + 0x1p23f) & 0xff) << (16 + 8 * odd);
    }
    return result;
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void shrink(SOURCE source, TARGET target, int width, int height,
                                              int across, int down)
{
    int2 size = (int2)(width, height), from = size * (int2)(across, down);
    for_unrolled (int factor = 2; factor <= MAX_FACTOR; factor++) {
        if (factor != across)
            continue;
        for_rolled (int y = BLOCK_TOP; y < min(BLOCK_TOP + BLOCK_HEIGHT, height); y++)
            for_rolled (int x = FIRST_COLUMN; x < min(BLOCK_LEFT + BLOCK_WIDTH, width);
                        x += GROUP_ITEMS * CHUNK)
                write_columns(target, size, x, y,
                              APART > 1 || chunk_is_whole(from, (x + CHUNK) * factor - CHUNK)
                                  ? box_means(source, from, x, y, factor, down, true)
                                  : box_means(source, from, x, y, factor, down, false));
    }
}
