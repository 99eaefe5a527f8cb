/* The pixels up to RADIUS to each side of a run, for filters that weigh each of them anew. */

/* Whether all of them can be read in whole runs. */
INLINE bool neighbours_are_whole(int2 size, int x)
{
    return x >= MARGIN && run_is_whole(size, x + MARGIN);
}

/* `whole` has to be known at compile time, and on a GPU `offset` too. */
#if VECTOR_LANES
#define READ_NEIGHBOURS(name, source, size, x, y, whole) const int name = (y)
#define neighbours_at(name, offset, source, size, x, whole)                                        \
    read_run(source, size, (x) + (offset), name, whole)
#else
#define READ_NEIGHBOURS(name, source, size, x, y, whole)                                           \
    run name[MARGIN / 2 + 1];                                                                      \
    for_unrolled (int i = 0; i <= MARGIN / 2; i++)                                                 \
    name[i] = read_run(source, size, (x)-MARGIN + 4 * i, y, whole)
#define neighbours_at(name, offset, source, size, x, whole)                                        \
    vload4(0, (uint *)name + MARGIN + (offset))
#endif
