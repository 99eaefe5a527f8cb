/* Copies a frame: the least that any filter can cost. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    int2 size = (int2)(width, height);
    for_chunks (x, y, size)
        write_chunk(target, size, x, y, fetch_chunk(source, size, x, y));
}
