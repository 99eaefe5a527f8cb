/* Enlarges without turning. Each work-item walks down one column of the block. It weighs along each
 * source row once, and keeps the last four. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void zoom(SOURCE source, TARGET target, MAP_ARGUMENTS)
{
    pixel_map map = MAP_OF_ARGUMENTS;
    local uint copy[COPY_ROWS(BLOCK_HEIGHT) * COPY_PITCH(BLOCK_WIDTH)];
    local float4 weights[BLOCK_HEIGHT];
    local int first_rows[BLOCK_HEIGHT];
    float2 start =
        copy_block(source, &map, (int2)(BLOCK_LEFT, BLOCK_TOP), (int2)(BLOCK_WIDTH, BLOCK_HEIGHT),
                   copy, BLOCK_WIDTH, BLOCK_HEIGHT, GROUP_ITEMS);
    /* The rows are made in the order of the source's. */
    int top = down_y > 0 ? 0 : BLOCK_HEIGHT - 1, step = down_y > 0 ? 1 : -1;
    if (ITEM < BLOCK_HEIGHT) {
        float place = start.y + (top + step * ITEM) * down_y;
        weights[ITEM] = column_weights(place - pixel_before(place));
        first_rows[ITEM] = index_of(pixel_before(place));
    }
    group_barrier();

    float place = start.x + ITEM * across_x;
    uint along = row_weights(place - pixel_before(place));
    local const uint *taps = copy + index_of(pixel_before(place));
    float4 rows[4];
    int next = first_rows[0];
    for_unrolled (int i = 1; i < 4; i++)
        rows[i] = weigh_along(taps + next++ * COPY_PITCH(BLOCK_WIDTH), along);
    for_rolled (int i = 0; i < BLOCK_HEIGHT; i++) {
        for (int last = first_rows[i] + 3; next <= last; next++) {
            for_unrolled (int k = 0; k < 3; k++)
                rows[k] = rows[k + 1];
            rows[3] = weigh_along(taps + next * COPY_PITCH(BLOCK_WIDTH), along);
        }
        write_pixel(target, (int2)(width, height), BLOCK_LEFT + ITEM, BLOCK_TOP + top + step * i,
                    weigh_down(rows, weights[i]));
    }
}
