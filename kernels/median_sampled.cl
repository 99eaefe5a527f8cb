/* Median of 3 by 3, for images that can only be reached through the standard functions. Converting
 * their floats would cost as much as the median, so these are compared and written as they come.
 * Their bits are in the same order, and comparing those takes no care over NaNs.
 *
 * Once each of a window's rows is in order, its median is the middle one of the greatest low, the
 * middle middle and the least high. */

typedef struct {
    uint4 low, middle, high;
} sorted_row;

INLINE uint4 middle_of(uint4 a, uint4 b, uint4 c)
{
    return max(min(a, b), min(max(a, b), c));
}

INLINE sorted_row sort_row(local const uint4 *row)
{
    uint4 a = row[0], b = row[1], c = row[2];
    return (sorted_row){min(min(a, b), c), middle_of(a, b, c), max(max(a, b), c)};
}

/* Two windows share rows `a` and `b`, and whatever is worked out from those alone. */
INLINE uint4 median_of(sorted_row a, sorted_row b, sorted_row own)
{
    return middle_of(max(max(a.low, b.low), own.low), middle_of(a.middle, b.middle, own.middle),
                     min(min(a.high, b.high), own.high));
}

#define PATCH_WIDTH (BLOCK_WIDTH + 2)
#define PATCH_CELLS (PATCH_WIDTH * (BLOCK_HEIGHT + 2))

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    local uint4 patch[ROUND_UP(PATCH_CELLS, GROUP_ITEMS)];
    for_unrolled (uint first = 0; first < PATCH_CELLS; first += GROUP_ITEMS) {
        uint cell = first + ITEM;
        int2 place = (int2)(cell % PATCH_WIDTH, cell / PATCH_WIDTH);
        patch[cell] =
            as_uint4(read_imagef(source, nearest, (int2)(BLOCK_LEFT, BLOCK_TOP) - 1 + place));
    }
    group_barrier();

    for_cells (column, BLOCK_WIDTH, tile, BLOCK_TILES) {
        local const uint4 *corner = patch + tile * TILE_HEIGHT * PATCH_WIDTH + column;
        sorted_row rows[TILE_HEIGHT + 2];
        for_unrolled (int i = 0; i < TILE_HEIGHT + 2; i++) {
            rows[i] = sort_row(corner + i * PATCH_WIDTH);
            if (i < 2)
                continue;
            uint4 median = i % 2 ? median_of(rows[i - 2], rows[i - 1], rows[i])
                                 : median_of(rows[i - 1], rows[i], rows[i - 2]);
            int2 place = (int2)(BLOCK_LEFT + column, BLOCK_TOP + tile * TILE_HEIGHT + i - 2);
            if (place.x < width && place.y < height)
                write_imagef(target, place, as_float4(median));
        }
    }
}
