/* The bytes of gaussian.cl, for images that can only be reached through the standard functions.
 * Those move one pixel at a time, as floats, and are several times as fast when neighbouring items
 * take neighbouring pixels. So this kernel stays in floats, which hold every sum exactly. Items
 * that lie below one another sum along rows, and then items that lie side by side sum down columns.
 *
 * The host defines MAX_RADIUS, PADDING, WEIGHT_PAIRS and the tiling, as for gaussian.cl. */

#define RADIUS MAX_RADIUS
#define PATCH_HEIGHT (BLOCK_HEIGHT + 2 * RADIUS)
#define FIRST_OF(a, b) a

/* From here to twice as much, adding to a float rounds to a whole number. */
#define WHOLE 0x1p23f

constant float weights[] = {WEIGHT_PAIRS(FIRST_OF)};

/* Adds the value at `place` to the sums of the windows that are centred from 0 to `count`. */
INLINE void spread(float4 *sums, int count, int place, float4 value, float scale)
{
    /* A compiler may write the loop out before it knows `count`, so that cannot be its end. */
    for_unrolled (int i = 0; i < (TILE_WIDTH > TILE_HEIGHT ? TILE_WIDTH : TILE_HEIGHT); i++)
        if (i < count && place - i >= -RADIUS && place - i <= RADIUS)
            sums[i] += value * (weights[PADDING + RADIUS + place - i] * scale);
}

#ifndef FINISH
#define MORE_PARAMETERS
#endif

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width,
                                              int height MORE_PARAMETERS)
{
    local float4 patch[BLOCK_WIDTH][PATCH_HEIGHT | 1]; /* odd, so that columns share no banks */
    int2 size = (int2)(width, height);

    for_cells (row, PATCH_HEIGHT, tile, BLOCK_WIDTH / TILE_WIDTH) {
        int2 start = (int2)(BLOCK_LEFT + tile * TILE_WIDTH, BLOCK_TOP - RADIUS + row);
        /* Each product is nearly whole, and rounding takes away the sampler's error. */
        float4 sums[TILE_WIDTH];
        for_unrolled (int i = 0; i < TILE_WIDTH; i++)
            sums[i] = WHOLE;
        for_unrolled (int x = -RADIUS; x < TILE_WIDTH + RADIUS; x++)
            spread(sums, TILE_WIDTH, x, read_imagef(source, nearest, start + (int2)(x, 0)), 255);
        for_unrolled (int i = 0; i < TILE_WIDTH; i++)
            patch[tile * TILE_WIDTH + i][row] = sums[i] - WHOLE;
    }
    group_barrier();

    for_cells (column, BLOCK_WIDTH, tile, BLOCK_TILES) {
        /* Half of the smallest step makes ties round up. Lowering by 128 frees a bit for it. */
        float4 totals[TILE_HEIGHT];
        for_unrolled (int i = 0; i < TILE_HEIGHT; i++)
            totals[i] = 0x1p-17f - 128;
        for_unrolled (int y = -RADIUS; y < TILE_HEIGHT + RADIUS; y++)
            spread(totals, TILE_HEIGHT, y, patch[column][tile * TILE_HEIGHT + RADIUS + y],
                   0x1p-16f);
        for_unrolled (int i = 0; i < TILE_HEIGHT; i++) {
            int x = BLOCK_LEFT + column, y = BLOCK_TOP + tile * TILE_HEIGHT + i;
            float4 levels = totals[i] + (WHOLE + 128);
#ifdef FINISH
            chunk blurred = as_uint(convert_uchar4(as_uint4(levels).zyxw));
            write_pixel(target, size, x, y, FINISH(blurred, x, y).x);
#else
            if (x < width && y < height)
                write_imagef(target, (int2)(x, y), (levels - WHOLE) * (1.0f / 255));
#endif
        }
    }
}
