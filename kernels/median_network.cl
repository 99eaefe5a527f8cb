/* Median by a generated network, which yields a tile of TILE_WIDTH by TILE_HEIGHT windows at once
 * in every lane. The host defines RADIUS, the tiling, and NETWORK in terms of the macros below.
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
    samples name = *(local const kept_samples *)(corner + (y)*pitch + DEALT(MARGIN - RADIUS + (x)));
#define LOWER(name, a, b) samples name = samples_min(a, b);
#define HIGHER(name, a, b) samples name = samples_max(a, b);
#define EXCHANGE samples_exchange
#define MEDIAN(name, x, y)                                                                         \
    medians[y][x] = pixels_of(name, part) | (PARTS > 1 ? medians[y][x] : (pixels)(0));

#if TILE_WIDTH > 1
#define NETWORK_FUNCTION LARGE
#else
#define NETWORK_FUNCTION INLINE
#endif

NETWORK_FUNCTION void find_medians(local const kept *corner, long pitch,
                                   pixels medians[TILE_HEIGHT][TILE_WIDTH])
{
    for_rolled (int part = 0; part < PARTS; part++, corner += PLANE) {
        NETWORK
    }
}

/* Deals the pixels of consecutive chunks into phases; gather() undoes it. */
INLINE void deal(chunk chunks[STRIDE_CHUNKS])
{
    for_unrolled (int step = 1; VECTOR_LANES && step < TILE_WIDTH; step *= 2) {
        chunk dealt[STRIDE_CHUNKS];
        for_unrolled (int i = 0; i < STRIDE_CHUNKS / 2; i++) {
            dealt[i] = (chunk)(chunks[2 * i].even, chunks[2 * i + 1].even);
            dealt[i + STRIDE_CHUNKS / 2] = (chunk)(chunks[2 * i].odd, chunks[2 * i + 1].odd);
        }
        for_unrolled (int i = 0; i < STRIDE_CHUNKS; i++)
            chunks[i] = dealt[i];
    }
}

INLINE void gather(chunk chunks[STRIDE_CHUNKS])
{
    for_unrolled (int step = 1; VECTOR_LANES && step < TILE_WIDTH; step *= 2) {
        chunk gathered[STRIDE_CHUNKS];
        for_unrolled (int i = 0; i < STRIDE_CHUNKS / 2; i++) {
            gathered[2 * i].even = chunks[i].lo;
            gathered[2 * i].odd = chunks[i + STRIDE_CHUNKS / 2].lo;
            gathered[2 * i + 1].even = chunks[i].hi;
            gathered[2 * i + 1].odd = chunks[i + STRIDE_CHUNKS / 2].hi;
        }
        for_unrolled (int i = 0; i < STRIDE_CHUNKS; i++)
            chunks[i] = gathered[i];
    }
}

#if IMAGE_FRAMES && !VECTOR_LANES && !PACKED_LANES

/* Samplers are fastest when neighbouring items read neighbouring pixels. */
INLINE void fill_patch(SOURCE source, int2 size, int left, int top, local kept *patch)
{
    const uint columns = BLOCK_WIDTH + 2 * RADIUS, cells = columns * PATCH_HEIGHT;
    for_unrolled (uint first = 0; first < cells; first += GROUP_ITEMS) {
        uint cell = first + ITEM, x = MARGIN - RADIUS + cell % columns, y = cell / columns;
        uint pixel = read_pixel(source, size, left + x, top + y);
        for_unrolled (int part = 0; part < PARTS; part++)
            if (cell < cells)
                patch[part * PLANE + y * PATCH_WIDTH + DEALT(x)] = samples_of(pixel, part);
    }
}

#else

/* Each item fills several rows, so that a GPU has all the loads of a patch under way at once. */
#if VECTOR_LANES
#define FILL_ROWS 1
#else
#define FILL_ROWS DIVIDE_UP(PATCH_HEIGHT, GROUP_ITEMS / PATCH_COLUMNS)
#endif

INLINE void read_rows(SOURCE source, int2 size, int x, int y, bool whole,
                      chunk chunks[FILL_ROWS][STRIDE_CHUNKS])
{
    for_unrolled (int j = 0; j < FILL_ROWS; j++)
        for_unrolled (int k = 0; k < STRIDE_CHUNKS; k++)
            chunks[j][k] = read_chunk(source, size, x + k * CHUNK, y + j, whole);
}

INLINE void keep_row(local kept *place, chunk chunks[STRIDE_CHUNKS])
{
    deal(chunks);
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

#endif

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
        gather(chunks);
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
    local const kept *origin = patch;
    long pitch = PATCH_WIDTH;

#if VECTOR_LANES && !IMAGE_FRAMES && TILE_WIDTH == 1
    /* With nothing to deal, the frame itself serves: a CPU has only one kind of memory. */
    if (left >= RADIUS && top >= RADIUS && left + BLOCK_WIDTH + RADIUS <= width &&
        top + BLOCK_HEIGHT + RADIUS <= height) {
        origin = (local const kept *)(size_t)(ROW_OF(source, size, top - RADIUS) + left - MARGIN);
        pitch = width;
    }
#endif
    if (origin == patch)
        fill_patch(source, size, left - MARGIN, top - RADIUS, patch);
    group_barrier();

    for_cells (column, BLOCK_WIDTH / STRIDE, row, BLOCK_TILES) {
        int x = left + column * STRIDE, y = top + row * TILE_HEIGHT;
        if (x >= width || y >= height)
            continue;
        pixels medians[TILE_HEIGHT][TILE_WIDTH] = {0};
        find_medians(origin + row * TILE_HEIGHT * pitch + column * LANES, pitch, medians);
        if (CHUNKS_FIT(size) && x + STRIDE <= width && y + TILE_HEIGHT <= height)
            write_tile(target, size, x, y, true, medians);
        else
            write_tile(target, size, x, y, false, medians);
    }
}
