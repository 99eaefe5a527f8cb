/* Enlarges without turning. Each work-item walks down one column of the block. It weighs along each
 * source row once, and keeps the last four. */

#define PITCH (COPY_CHUNKS(BLOCK_WIDTH) * CHUNK)
#define ONE_ROW 0x1000000 /* places down the block are whole numbers, in these parts of a row */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void zoom(SOURCE source, TARGET target, MAP_ARGUMENTS)
{
    pixel_map map = MAP_OF_ARGUMENTS;
    local chunk copy[COPY_ROWS(BLOCK_HEIGHT) * PITCH / CHUNK];
    local float4 weights[BLOCK_HEIGHT];
    int count = min(height - BLOCK_TOP, BLOCK_HEIGHT);
    float2 start =
        copy_block(source, &map, (int2)(BLOCK_LEFT, BLOCK_TOP), (int2)(BLOCK_WIDTH, count), copy,
                   PITCH / CHUNK, PITCH / CHUNK, COPY_ROWS(BLOCK_HEIGHT), GROUP_ITEMS);
    /* The rows are made in the order of the source's. */
    int top = down_y > 0 ? 0 : count - 1, y = BLOCK_TOP + top, y_step = down_y > 0 ? 1 : -1;
    int down = (int)((start.y + top * down_y) * ONE_ROW), step = (int)(fabs(down_y) * ONE_ROW);
    if (ITEM < BLOCK_HEIGHT)
        weights[ITEM] = column_weights((down + ITEM * step & ONE_ROW - 1) * (1.0f / ONE_ROW));
    group_barrier();

    int x = BLOCK_LEFT + ITEM;
    float place = start.x + ITEM * across_x;
    uint along = row_weights(place - pixel_before(place));
    local const uint *taps =
        (local const uint *)copy + (uint)down / ONE_ROW * PITCH + index_of(pixel_before(place));
    float4 rows[4];
    for_unrolled (int row = 0; row < 3; row++)
        rows[row] = weigh_along(taps + row * PITCH, along);
    down &= ONE_ROW - 1;
    /* Taking four source rows at a time gives each its own registers. */
    for_rolled (int made = 0;; taps += 4 * PITCH) {
        for_unrolled (int turn = 0; turn < 4; turn++, down -= ONE_ROW) {
            rows[turn + 3 & 3] = weigh_along(taps + (turn + 3) * PITCH, along);
            for_rolled (; down < ONE_ROW; down += step, y += y_step) {
                uint pixel = weigh_down(rows[turn], rows[turn + 1 & 3], rows[turn + 2 & 3],
                                        rows[turn + 3 & 3], weights[made]);
                if (x < width)
                    store_pixel(target, (int2)(width, height), x, y, pixel);
                if (++made == count)
                    return;
            }
        }
    }
}
