/* Finds the lowest and the highest level of blue, green and red. The frame's number stands above
 * each result, so that it wins over those of earlier frames and nothing has to be cleared. */

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, global uint *extremes, int width,
                                              int height, int frame, int transparent)
{
    local uint found[2];
    int2 size = (int2)(width, height);
    if (ITEM == 0)
        found[0] = found[1] = 0;
    group_barrier();

    /* Each side is a maximum over samples, of the levels or of their complements. */
    samples sides[2] = {0};
    for_chunks (x, y, size) {
        chunk value = fetch_chunk(source, size, x, y);
        chunk counted =
            transparent ? (value >> 24 != 0 ? (chunk)(0xffffff) : (chunk)(0)) : (chunk)(0xffffff);
        for_unrolled (int side = 0; side < 2; side++) {
            chunk colours = (side ? value : ~value) & counted;
            for_unrolled (int i = 0; i < CHUNK / LANES * PARTS; i++)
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
        atomic_max(&extremes[side], (uint)frame << 8 | found[side]);
}
