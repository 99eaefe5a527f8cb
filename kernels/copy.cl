/* Copies a frame: the least that any filter can cost. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    int2 size = (int2)(width, height);
    for_runs (x, y, size)
        write_run(target, size, x, y, fetch_run(source, size, x, y));
}
