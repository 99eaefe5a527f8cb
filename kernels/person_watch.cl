/* Tells whether the map of people is out of date, so that the network need not look at the whole of
 * every frame. It compares the brightness of each region with that at the last such look. */

#define NEWCOMER_REGIONS 5 /* that have changed away from all people */
#define LEAVER_SHARE 0.3f  /* of the people's own regions that have changed */

struct watch {
    int due; /* 2 if the picture has changed, 1 if a look is forced, and otherwise 0 */
    float levels[REGION_BYTES * 8];
};

INLINE float level_of_region(SOURCE source, int2 size, int region)
{
    int x = (2 * (region % REGION_COLUMNS) + 1) * size.x / (2 * REGION_COLUMNS);
    int y = (2 * (region / REGION_COLUMNS) + 1) * size.y / (2 * REGION_ROWS), sum = 0;
    chunk colours = fetch_chunk(source, size, x / CHUNK * CHUNK, y);
    for_unrolled (int i = 0; i < 4; i++)
        sum += sum_of_channels(WORD(colours, i * CHUNK / 4));
    return sum / 12.0f;
}

/* One work-group. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void watch(SOURCE source, global const float *people,
                                             global struct watch *state, int width, int height,
                                             int forced)
{
    local float levels[REGION_BYTES * 8];
    local ulong changed[REGION_ROWS], taken[REGION_ROWS];
    local int due;
    for_items (i, REGION_BYTES, 1) {
        uint changes = 0, takes = 0;
        for_unrolled (int bit = 0; bit < 8; bit++) {
            float level = levels[8 * i + bit] =
                level_of_region(source, (int2)(width, height), 8 * i + bit);
            float before = state->levels[8 * i + bit],
                  gap = greater(level - before, before - level);
            changes |= (gap > 10 + 0.06f * (level + before)) << bit;
            takes |= (range_in(people, i % 8 * 8 + bit, i / 8).y > HINT) << bit;
        }
        ((local uchar *)changed)[i] = changes;
        ((local uchar *)taken)[i] = takes;
    }
    group_barrier();
    if (ITEM == 0) {
        int away = 0, own = 0, all_own = 0;
        _Pragma("unroll 12") for (int y = 0; y < REGION_ROWS; y++)
        {
            away += popcount(changed[y] & ~widened(taken, y));
            own += popcount(changed[y] & taken[y]);
            all_own += popcount(taken[y]);
        }
        state->due = due = away >= NEWCOMER_REGIONS || own > LEAVER_SHARE * all_own ? 2 : forced;
    }
    group_barrier();
    for_items (i, due ? REGION_BYTES * 8 : 0, LANES)
        CELLS_AT(global, state->levels + i) = CELLS_AT(local, levels + i);
}
