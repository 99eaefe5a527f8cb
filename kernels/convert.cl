/* A pass of its own from a raw frame to BGRA, if the host defines UNPACKS, or back. */

/* Where a row's whole chunks end. They lie inside the frame, as do the others of their ROW_STEP. */
INLINE int whole_chunks_end(int2 size, int y)
{
    return y + ROW_STEP <= size.y && (VECTOR_LANES || size.x % CHUNK == 0) ? size.x & -CHUNK : 0;
}

#ifdef UNPACKS
#define FROM global const uchar *restrict
#define TO TARGET

INLINE void convert_chunks(FROM raw, TO target, int2 size, int encoding, int x, int y, bool whole)
{
    chunk rows[ROW_STEP];
    unpack_chunks(raw, size, encoding, x, y, whole, rows);
    for_unrolled (int i = 0; i < ROW_STEP; i++) {
        if (whole)
            store_chunk(target, size, x, y + i, rows[i]);
        else
            write_broken_chunk(target, size, x, y + i, rows[i]);
    }
}
#else
#define FROM SOURCE
#define TO global uchar *restrict

INLINE void convert_chunks(FROM source, TO raw, int2 size, int encoding, int x, int y, bool whole)
{
    chunk rows[ROW_STEP];
    for_unrolled (int i = 0; i < ROW_STEP; i++)
        rows[i] =
            whole ? load_chunk(source, size, x, y + i) : read_broken_chunk(source, size, x, y + i);
    pack_chunks(raw, size, encoding, x, y, whole, rows);
}
#endif

kernel GROUP_SIZE(GROUP_ITEMS, 1) void convert(FROM from, TO to, int width, int height,
                                               int encoding)
{
    int2 size = (int2)(width, height);
    int right = min(BLOCK_LEFT + BLOCK_WIDTH, width),
        bottom = min(BLOCK_TOP + BLOCK_HEIGHT, height);
    for_rolled (int y = BLOCK_TOP + ITEM / BLOCK_CHUNKS * ROW_STEP; y < bottom;
                y += ROWS_AT_ONCE * ROW_STEP) {
        int x = BLOCK_LEFT + ITEM % BLOCK_CHUNKS * CHUNK,
            end = min(right, whole_chunks_end(size, y));
        for_rolled (; x < end; x += GROUP_ITEMS * CHUNK)
            convert_chunks(from, to, size, encoding, x, y, true);
        for_rolled (; x < right; x += GROUP_ITEMS * CHUNK)
            convert_chunks(from, to, size, encoding, x, y, false);
    }
}
