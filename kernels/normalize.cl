/* Makes the table for look_up.cl that stretches a frame's colours to the full range. */

typedef struct {
    uchar entries[256];
    uint found[2];   /* in this frame: 255 less the lowest level, and the highest */
    float used[2];   /* the same for the table */
    float streak[2]; /* frames for which each has been too low, or if negative too high */
} stretch;

kernel GROUP_SIZE(GROUP_ITEMS, 1) void find_extremes(SOURCE source, global stretch *state,
                                                     int width, int height)
{
    local uint found[2];
    int2 size = (int2)(width, height);
    if (ITEM == 0)
        found[0] = found[1] = 0;
    group_barrier();

    /* Each side is a maximum over samples, of the levels or of their complements. */
    samples sides[2] = {0};
    for_runs (x, y, size) {
        run value = fetch_run(source, size, x, y);
        for_unrolled (int side = 0; side < 2; side++) {
            run colours = (side ? value : ~value) & 0xffffff;
            for_unrolled (int i = 0; i < RUN / LANES * PARTS; i++)
                sides[side] = samples_max(sides[side],
                                          samples_of(((pixels *)&colours)[i / PARTS], i % PARTS));
        }
    }
    for_unrolled (int side = 0; side < 2; side++) {
        uint most = 0;
        for_unrolled (int i = 0; i < sizeof(samples); i++)
            most = max(most, (uint)((uchar *)&sides[side])[i]);
        atomic_max(&found[side], most);
    }
    group_barrier();
    for (int side = ITEM; side < 2; side += GROUP_ITEMS)
        atomic_max(&state->found[side], found[side]);
}

/* A live picture's extremes jump with noise and specks. They are followed at a tenth of a level a
 * frame, and ever faster for as long as the difference stays on one side. */
INLINE void follow(global stretch *state, int side)
{
    float gap = state->found[side] - state->used[side];
    float streak = fabs(gap) < 2 || gap * state->streak[side] < 0 ? 0 : state->streak[side];
    state->streak[side] = streak += sign(gap);
    state->used[side] += 0.1f * copysign(fmin(fabs(gap), fabs(streak)), gap);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void make_table(global stretch *state, int steady)
{
    for (int side = ITEM; side < 2; side += GROUP_ITEMS) {
        if (steady) {
            follow(state, side);
        } else {
            state->used[side] = state->found[side];
            state->streak[side] = 0;
        }
        state->found[side] = 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    /* In 256ths of a level. A flat picture has nothing to stretch, and stays as it is. */
    int low = 256 * (255 - state->used[0]), range = (int)(256 * state->used[1]) - low;
    for (int level = ITEM; level < 256; level += GROUP_ITEMS)
        state->entries[level] =
            range < 256 ? level : clamp(((256 * level - low) * 510 + range) / (2 * range), 0, 255);
}
