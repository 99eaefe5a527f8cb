/* Takes each pixel from another place. The target's first pixel comes from (left, top), and the
 * others from there on in steps of `across` and `down`, which are 1 or -1. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void move(SOURCE source, TARGET target, int width, int height,
                                            int source_width, int source_height, int left, int top,
                                            int across, int down)
{
    int2 size = (int2)(width, height), from = (int2)(source_width, source_height);
    if (across > 0) {
        for_chunks (x, y, size)
            write_chunk(target, size, x, y, fetch_chunk(source, from, left + x, top + down * y));
    } else {
        for_chunks (x, y, size) {
            chunk value = fetch_chunk(source, from, left - x - (CHUNK - 1), top + down * y);
            write_chunk(target, size, x, y, REVERSED(value));
        }
    }
}
