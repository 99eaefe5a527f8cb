/* Takes each pixel from another place, for crop and flip. The target's first pixel comes from
 * (left, top), and the others from there on in steps of STEP_ACROSS and STEP_DOWN, 1 or -1. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height,
                                              int source_width, int source_height, int left,
                                              int top)
{
    int2 size = (int2)(width, height), source_size = (int2)(source_width, source_height);
    for_chunks (x, y, size) {
        int from = STEP_ACROSS > 0 ? left + x : left - x - (CHUNK - 1);
        chunk value = fetch_chunk(source, source_size, from, top + STEP_DOWN * y);
        write_chunk(target, size, x, y, STEP_ACROSS > 0 ? value : REVERSED(value));
    }
}
