/* Copies a frame: the least that any filter can cost. A work-group moves a block of BLOCK_RUNS
 * runs by TILE_HEIGHT rows. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height)
{
    int2 size = (int2)(width, height);
    int top = get_group_id(1) * TILE_HEIGHT;
    for_unrolled (int y = 0; y < TILE_HEIGHT; y++) {
        for (int i = get_local_id(0); i < BLOCK_RUNS; i += GROUP_ITEMS) {
            int x = (get_group_id(0) * BLOCK_RUNS + i) * RUN;
            if (x >= width)
                break;
            write_run(target, size, x, top + y,
                      read_run(source, size, x, top + y, run_is_whole(size, x)));
        }
    }
}
