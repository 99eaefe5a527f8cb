/* Median on NVIDIA's GPUs by a generated network, which yields a tile of TILE_WIDTH by TILE_HEIGHT
 * windows at once. The host defines RADIUS, the tiling, and NETWORK in terms of the macros below.
 *
 * A work-group first copies its block and a margin to a patch in local memory. There, the pixels
 * of a row are dealt into TILE_WIDTH phases, so that neighbouring tiles find the same tap side by
 * side. */

#define STRIDE (TILE_WIDTH * LANES) /* the pixels across that one network covers */
#define STRIDE_CHUNKS DIVIDE_UP(STRIDE, CHUNK)
#define PATCH_COLUMNS DIVIDE_UP(BLOCK_WIDTH + 2 * MARGIN, STRIDE_CHUNKS * CHUNK)
#define PATCH_WIDTH (PATCH_COLUMNS * STRIDE_CHUNKS * CHUNK)
#define PATCH_HEIGHT (BLOCK_HEIGHT + 2 * RADIUS)
#define PLANE (PATCH_HEIGHT * PATCH_WIDTH) /* one for each part */

/* The place of a pixel within a row of the patch. */
#define DEALT(x) ((x) % TILE_WIDTH * (PATCH_WIDTH / TILE_WIDTH) + (x) / TILE_WIDTH)

#define TAP(name, x, y)                                                                            \
    samples name = *(local const kept_samples *)(corner + (y) * (long)PATCH_WIDTH +                \
                                                 DEALT(MARGIN - RADIUS + (x)));
#define MEDIAN(name, x, y)                                                                         \
    medians[y][x] = pixels_of(name, part) | (PARTS > 1 ? medians[y][x] : (pixels)(0));

INLINE void find_medians(local const kept *corner, pixels medians[TILE_HEIGHT][TILE_WIDTH])
{
    for_rolled (int part = 0; part < PARTS; part++, corner += PLANE) {
        NETWORK
    }
}

/* Each item fills several rows, so that a GPU has all the loads of a patch under way at once. */
#define FILL_ROWS DIVIDE_UP(PATCH_HEIGHT, GROUP_ITEMS / PATCH_COLUMNS)

INLINE void read_rows(SOURCE source, int2 size, int x, int y, bool whole,
                      chunk chunks[FILL_ROWS][STRIDE_CHUNKS])
{
    for_unrolled (int j = 0; j < FILL_ROWS; j++)
        for_unrolled (int k = 0; k < STRIDE_CHUNKS; k++)
            chunks[j][k] = read_chunk(source, size, x + k * CHUNK, y + j, whole);
}

INLINE void keep_row(local kept *place, chunk chunks[STRIDE_CHUNKS])
{
    for_unrolled (int k = 0; k < STRIDE_CHUNKS * CHUNK / LANES; k++)
        for_unrolled (int part = 0; part < PARTS; part++)
            *(local kept_samples *)(place + part * PLANE + DEALT(k)) =
                samples_of(((pixels *)chunks)[k], part);
}

INLINE void fill_patch(SOURCE source, int2 size, int left, int top, local kept *patch)
{
    for_cells (column, PATCH_COLUMNS, band, DIVIDE_UP(PATCH_HEIGHT, FILL_ROWS)) {
        int x = left + column * STRIDE_CHUNKS * CHUNK,
            y = min(band * FILL_ROWS, PATCH_HEIGHT - FILL_ROWS);
        if (x >= size.x + MARGIN)
            continue;
        chunk chunks[FILL_ROWS][STRIDE_CHUNKS];
        if (x >= 0 && chunk_is_whole(size, x + (STRIDE_CHUNKS - 1) * CHUNK))
            read_rows(source, size, x, top + y, true, chunks);
        else
            read_rows(source, size, x, top + y, false, chunks);
        /* The last band overlaps the one before, whose rows it leaves alone. */
        for_unrolled (int j = 0; j < FILL_ROWS; j++)
            if (y + j >= band * FILL_ROWS)
                keep_row(patch + (y + j) * PATCH_WIDTH +
                             column * (STRIDE_CHUNKS * CHUNK / TILE_WIDTH),
                         chunks[j]);
    }
}

INLINE void write_tile(TARGET target, int2 size, int x, int y, bool whole,
                       pixels medians[TILE_HEIGHT][TILE_WIDTH])
{
    for_unrolled (int j = 0; j < TILE_HEIGHT; j++) {
#if STRIDE < CHUNK
        for_unrolled (int k = 0; k < STRIDE; k++)
            if (whole || (x + k < size.x && y + j < size.y))
                store_pixel(target, size, x + k, y + j, medians[j][k]);
#else
        chunk chunks[STRIDE_CHUNKS];
        for_unrolled (int k = 0; k < TILE_WIDTH; k++)
            ((pixels *)chunks)[k] = medians[j][k];
        for_unrolled (int k = 0; k < STRIDE_CHUNKS; k++) {
            if (whole)
                store_chunk(target, size, x + k * CHUNK, y + j, chunks[k]);
            else
                write_broken_chunk(target, size, x + k * CHUNK, y + j, chunks[k]);
        }
#endif
    }
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    local kept patch[PARTS * PLANE] __attribute__((aligned(4 * CHUNK)));
    int2 size = (int2)(width, height);
    int left = BLOCK_LEFT, top = BLOCK_TOP;
    fill_patch(source, size, left - MARGIN, top - RADIUS, patch);
    group_barrier();

    for_cells (column, BLOCK_WIDTH / STRIDE, row, BLOCK_TILES) {
        int x = left + column * STRIDE, y = top + row * TILE_HEIGHT;
        if (x >= width || y >= height)
            continue;
        pixels medians[TILE_HEIGHT][TILE_WIDTH] = {0};
        find_medians(patch + row * TILE_HEIGHT * (long)PATCH_WIDTH + column * LANES, medians);
        if (CHUNKS_FIT(size) && x + STRIDE <= width && y + TILE_HEIGHT <= height)
            write_tile(target, size, x, y, true, medians);
        else
            write_tile(target, size, x, y, false, medians);
    }
}
