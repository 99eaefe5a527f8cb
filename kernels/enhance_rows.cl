/* The kernels of `enhance` that fill the cells and compare them. A work-group takes a row. */

INLINE uint4 read_quad(SOURCE source, int2 size, int x, int y)
{
#if VECTOR_LANES && !IMAGE_FRAMES
    typedef uint4 stored_quad __attribute__((aligned(4)));
    if (size.x >= 4)
        return *(global const stored_quad *)(ROW_OF(source, size, y) + x);
#endif
    return (uint4)(read_pixel(source, size, x, y), read_pixel(source, size, x + 1, y),
                   read_pixel(source, size, x + 2, y), read_pixel(source, size, x + 3, y));
}

/* Takes 32 pixels of each cell: two quads in four rows. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void measure(SOURCE source, global memory *restrict state,
                                               global const float *restrict people, int width,
                                               int height, int transparent)
{
    int2 size = (int2)(width, height);
    int row = get_group_id(1);
    for_items (column, COLUMNS, 1) {
        uint4 blue_red = 0, green = 0;
        for_unrolled (int i = 0; i < 8; i++) {
            int x = (uint)((4 * column + 1 + i % 2 * 2) * width) / (4 * COLUMNS) - 2;
            int y = (uint)((8 * row + 1 + i / 2 * 2) * height) / (8 * ROWS);
            uint4 quad = read_quad(source, size, max(min(x, width - 4), 0), y);
            if (transparent)
                quad &= as_uint4(quad >> 24 != 0);
            blue_red += quad & 0xff00ff;
            green += quad & 0xff00;
        }
        uint both = blue_red.x + blue_red.y + blue_red.z + blue_red.w;
        uint sums[3] = {both & 0xffff, (green.x + green.y + green.z + green.w) >> 8, both >> 16};
        int x = SIDE + column;
        for_channels (i)
            state->seen[i][row][x] = sums[i] / 32.0f;
        float peak = max(max(sums[BLUE], sums[GREEN]), sums[RED]) / 32.0f;
        state->last_luma[row][x] = state->luma[row][x];
        state->luma[row][x] =
            peak > BLOWN ? 0 : (sums[BLUE] + 2 * sums[GREEN] + sums[RED]) / 128.0f;
        state->last_people[row][x] = state->people[row][x];
        state->peak[row][x] = peak;
        state->people[row][x] = people[row * COLUMNS + column];
    }
    meet();
    for_items (i, 2 * SIDE, 1) {
        int x = i < SIDE ? i : COLUMNS + i, end = i < SIDE ? SIDE : SIDE + COLUMNS - 1;
        state->peak[row][x] = state->peak[row][end];
        state->people[row][x] = state->people[row][end];
        for_channels (channel)
            state->seen[channel][row][x] = state->seen[channel][row][end];
    }
}

/* The steps from one row of cells to another, by the cells that agree best, and as `.y` the share
 * of those. Cells of 0 do not count. */
LARGE float2 compare_rows(in_group tally *room, global const float *from, global const float *to,
                          float tolerance)
{
    enum { BEFORE, AFTER, AGREEING };
    float ratio = 1, slack = 1000, totals[3];
    for_rolled (int turn = 0; turn < 5; turn++) {
        cells sums[3] = {0};
        for_columns (x) {
            cells a = cells_at(from + x), b = cells_at(to + x), both = a + b;
            cells allowed = (both * 0.003f + 1) * (tolerance * slack), miss = b - a * ratio;
            cells weight = allowed * allowed / (allowed * allowed + miss * miss);
            weight = where(a * b > 0, weight * weight);
            sums[BEFORE] += weight * a;
            sums[AFTER] += weight * b;
            sums[AGREEING] += weight * held_to(both * 0.02f, 0, 1);
        }
        gather_up(room, sums, totals, 3, 3);
        ratio = (totals[AFTER] + 1e-3f) / (totals[BEFORE] + 1e-3f);
        slack = turn ? greater(slack * 0.35f, 1.0f) : 9;
    }
    return (float2)(steps_of(ratio), totals[AGREEING] / COLUMNS);
}

/* How far the room's edges in a row have moved across and down since the last frame, in cells and
 * added up, and then how many there are of each. `ratio` is what the row's light has done. */
LARGE float4 measure_motion(in_group tally *room, global const memory *state, int row, float ratio)
{
    cells sums[4] = {0};
    int reach[2] = {1, row > 0 && row < ROWS - 1 ? SIDE + COLUMNS + SIDE : 0};
    for_columns (x) {
        global const float *now = &state->luma[row][x], *last = &state->last_luma[row][x];
        cells change = cells_at(now) - ratio * cells_at(last);
        cells people =
            at_least(most_around(&state->people, row, x, 2), cells_at(&state->last_people[row][x]));
        places counts = (people < 0.3f) & (cells_at(now) * cells_at(last) > 0);
        for_unrolled (int i = 0; i < 2; i++) {
            cells slope = (cells_at(now + reach[i]) - cells_at(now - reach[i])) / 4 +
                          (cells_at(last + reach[i]) - cells_at(last - reach[i])) / 4 * ratio;
            cells least = 2 + 0.04f * cells_at(now);
            places is_edge = counts & slope * slope > least * least;
            sums[i] += where(is_edge, held_to(change / slope, -1, 1));
            sums[2 + i] += where(is_edge, 1);
        }
    }
    float totals[4];
    gather_up(room, sums, totals, 4, 4);
    return (float4)(totals[0], totals[1], totals[2], totals[3]);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void compare(global memory *state)
{
    in_group tally room;
    int row = get_group_id(1);
    float2 since_last = compare_rows(&room, state->last_luma[row], state->luma[row], 2.5f);
    float2 to_next = compare_rows(&room, state->luma[row], state->luma[row_within(row + 1)], 1);
    float4 motion = measure_motion(&room, state, row, ratio_of(since_last.x));
    if (ITEM == 0) {
        state->since_last[row] = since_last;
        state->to_next[row] = to_next;
        state->motion[row] = motion;
    }
}
