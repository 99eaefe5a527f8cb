/* Median by a generated network, which yields a tile of TILE_WIDTH by TILE_HEIGHT windows at once
 * in every lane. The host defines RADIUS, the tiling, and NETWORK in terms of the macros below.
 *
 * A work-group first copies its block and a margin to local memory. There, the pixels of a row are
 * dealt into TILE_WIDTH phases, so that neighbouring tiles find the same tap side by side. */

#define STRIDE (TILE_WIDTH * LANES) /* the pixels across that one network covers */
#define STRIDE_RUNS DIVIDE_UP(STRIDE, RUN)
#define BLOCK_WIDTH (BLOCK_RUNS * RUN)
#define BLOCK_HEIGHT (TILE_HEIGHT * BLOCK_TILES)
#define MARGIN ROUND_UP(RADIUS, 4)
#define PATCH_RUNS ROUND_UP(BLOCK_RUNS + DIVIDE_UP(2 * MARGIN, RUN), STRIDE_RUNS)
#define PATCH_WIDTH (PATCH_RUNS * RUN)
#define PHASE (PATCH_WIDTH / TILE_WIDTH)
#define PATCH_HEIGHT (BLOCK_HEIGHT + 2 * RADIUS)

/* Place of a pixel within a row of the patch. */
#define DEALT(x) ((x) % TILE_WIDTH * PHASE + (x) / TILE_WIDTH)

#if VECTOR_LANES
typedef stored_run stored_pixels;
#else
typedef uint stored_pixels;
#endif

#define TAP(name, x, y)                                                                            \
    samples name = samples_of(                                                                     \
        *(local const stored_pixels *)(corner + (y)*PATCH_WIDTH + DEALT(MARGIN - RADIUS + (x))),   \
        part);
#define LOWER(name, a, b) samples name = samples_min(a, b);
#define HIGHER(name, a, b) samples name = samples_max(a, b);
#define EXCHANGE(low, high, a, b, turn)                                                            \
    samples low, high;                                                                             \
    samples_exchange(a, b, &low, &high, turn);
#define MEDIAN(name, x, y) medians[y][x] |= pixels_of(name, part);

INLINE void find_medians(local const uint *corner, pixels medians[TILE_HEIGHT][TILE_WIDTH])
{
    for_rolled (int part = 0; part < PARTS; part++) {
        NETWORK
    }
}

/* Deals the pixels of consecutive runs into phases; gather() undoes it. */
INLINE void deal(run runs[STRIDE_RUNS])
{
    for_unrolled (int step = 1; VECTOR_LANES && step < TILE_WIDTH; step *= 2) {
        run dealt[STRIDE_RUNS];
        for_unrolled (int i = 0; i < STRIDE_RUNS / 2; i++) {
            dealt[i] = (run)(runs[2 * i].even, runs[2 * i + 1].even);
            dealt[i + STRIDE_RUNS / 2] = (run)(runs[2 * i].odd, runs[2 * i + 1].odd);
        }
        for_unrolled (int i = 0; i < STRIDE_RUNS; i++)
            runs[i] = dealt[i];
    }
}

INLINE void gather(run runs[STRIDE_RUNS])
{
    for_unrolled (int step = 1; VECTOR_LANES && step < TILE_WIDTH; step *= 2) {
        run gathered[STRIDE_RUNS];
        for_unrolled (int i = 0; i < STRIDE_RUNS / 2; i++) {
            gathered[2 * i].even = runs[i].lo;
            gathered[2 * i].odd = runs[i + STRIDE_RUNS / 2].lo;
            gathered[2 * i + 1].even = runs[i].hi;
            gathered[2 * i + 1].odd = runs[i + STRIDE_RUNS / 2].hi;
        }
        for_unrolled (int i = 0; i < STRIDE_RUNS; i++)
            runs[i] = gathered[i];
    }
}

INLINE void fill_patch(SOURCE source, int2 size, int left, int top, local uint *patch)
{
    const uint columns = PATCH_RUNS / STRIDE_RUNS;
    for (uint i = get_local_id(0); i < columns * PATCH_HEIGHT; i += GROUP_ITEMS) {
        int x = i % columns * STRIDE_RUNS * RUN, y = i / columns;
        if (left + x >= size.x + MARGIN)
            continue;
        run runs[STRIDE_RUNS];
        for_unrolled (int k = 0; k < STRIDE_RUNS; k++) {
            int at = left + x + k * RUN;
            runs[k] = read_run(source, size, at, top + y, run_is_whole(size, at));
        }
        deal(runs);
        for_unrolled (int k = 0; k < STRIDE_RUNS * RUN / LANES; k++)
            *(local pixels *)(patch + y * PATCH_WIDTH + x / TILE_WIDTH + DEALT(k)) =
                ((pixels *)runs)[k];
    }
}

INLINE void write_tile_row(TARGET target, int2 size, int x, int y, pixels row[TILE_WIDTH])
{
#if STRIDE < RUN
    for_unrolled (int k = 0; k < STRIDE; k++)
        write_pixel(target, size, x + k, y, row[k]);
#else
    run runs[STRIDE_RUNS];
    for_unrolled (int k = 0; k < TILE_WIDTH; k++)
        ((pixels *)runs)[k] = row[k];
    gather(runs);
    for_unrolled (int k = 0; k < STRIDE_RUNS; k++)
        write_run(target, size, x + k * RUN, y, runs[k]);
#endif
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    local run storage[PATCH_HEIGHT * PATCH_RUNS];
    local uint *patch = (local uint *)storage;
    int2 size = (int2)(width, height);
    int left = get_group_id(0) * BLOCK_WIDTH, top = get_group_id(1) * BLOCK_HEIGHT;
    fill_patch(source, size, left - MARGIN, top - RADIUS, patch);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint columns = BLOCK_WIDTH / STRIDE;
    for_rolled (uint i = get_local_id(0); i < columns * BLOCK_TILES; i += GROUP_ITEMS) {
        int x = i % columns * STRIDE, y = i / columns * TILE_HEIGHT;
        if (left + x >= width || top + y >= height)
            continue;
        pixels medians[TILE_HEIGHT][TILE_WIDTH] = {0};
        find_medians(patch + y * PATCH_WIDTH + x / TILE_WIDTH, medians);
        for_unrolled (int j = 0; j < TILE_HEIGHT; j++)
            write_tile_row(target, size, left + x, top + y + j, medians[j]);
    }
}
