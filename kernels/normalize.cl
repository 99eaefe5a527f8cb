/* Makes the table for look_up.cl that stretches a frame's colours to the full range. */

typedef struct {
    uchar entries[256];
    float used[2];   /* 255 less the level that becomes black, and the one that becomes white */
    float streak[2]; /* frames for which each has been too low, or if negative too high */
} stretch;

/* A live picture's extremes jump with noise and specks. They are followed at a tenth of a level a
 * frame, and ever faster for as long as the difference stays on one side. */
INLINE void follow(global stretch *state, int side, int found)
{
    float gap = found - state->used[side];
    float streak = fabs(gap) < 2 || gap * state->streak[side] < 0 ? 0 : state->streak[side];
    state->streak[side] = streak += sign(gap);
    state->used[side] += 0.1f * copysign(fmin(fabs(gap), fabs(streak)), gap);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void make_table(global stretch *state,
                                                  global const uint *extremes, int steady)
{
    for (int side = ITEM; side < 2; side += GROUP_ITEMS) {
        int found = extremes[side] & 0xff;
        if (steady) {
            follow(state, side, found);
        } else {
            state->used[side] = found;
            state->streak[side] = 0;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    /* In 256ths of a level. A flat picture has nothing to stretch, and stays as it is. */
    int low = 256 * (255 - state->used[0]), range = (int)(256 * state->used[1]) - low;
    for (int level = ITEM; level < 256; level += GROUP_ITEMS)
        state->entries[level] =
            range < 256 ? level : clamp(((256 * level - low) * 510 + range) / (2 * range), 0, 255);
}
