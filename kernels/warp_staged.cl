/* Follows any map. For one that shrinks, the blocks' sides are halved until their part of the
 * source fits the copy. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void warp(SOURCE source, TARGET target, MAP_ARGUMENTS,
                                            int halvings)
{
    pixel_map map = MAP_OF_ARGUMENTS;
    /* Neighbouring work-items meet in fewest banks if a row fills them all, unless they read down
     * a column. */
    local chunk copy[COPY_ROWS(BLOCK_WIDTH) * 16];
    int pitch = fabs(across_x) > fabs(across_y) ? 16 : 11;
    int2 block = (int2)(BLOCK_WIDTH >> halvings, max(BLOCK_HEIGHT >> halvings, 1));
    int2 corner = (int2)(get_group_id(0), get_group_id(1)) * block;
    float2 start = copy_block(source, &map, corner, block, copy, pitch, COPY_CHUNKS(BLOCK_WIDTH),
                              COPY_ROWS(BLOCK_WIDTH), GROUP_ITEMS);
    group_barrier();
    int x = ITEM % BLOCK_WIDTH;
    start += map.across * (float)x;
    for_rolled (int y = ITEM / BLOCK_WIDTH; x < block.x && y < block.y;
                y += GROUP_ITEMS / BLOCK_WIDTH) {
        float2 place = start + map.down * (float)y;
        float column = pixel_before(place.x), row = pixel_before(place.y);
        local const uint *taps =
            (local const uint *)copy + index_of(row * (pitch * CHUNK) + column);
        uint along = row_weights(place.x - column);
        float4 rows[4];
        for_unrolled (int i = 0; i < 4; i++)
            rows[i] = weigh_along(taps + i * pitch * CHUNK, along);
        write_pixel(target, (int2)(width, height), corner.x + x, corner.y + y,
                    weigh_down(rows[0], rows[1], rows[2], rows[3], column_weights(place.y - row)));
    }
}
