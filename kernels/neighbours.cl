/* The pixels up to RADIUS to each side of a chunk, for filters that weigh each of them anew.
 *
 * A kernel declares SURROUNDINGS, with the rows that it needs above and below, and hands `around`
 * on. Then READ_NEIGHBOURS names one row, and neighbours_at() and neighbours_channel() give a chunk
 * at an offset in it. */

#if VECTOR_LANES

/* A CPU takes its block apart into channels once, since loading them costs it nothing. */
#define PATCH_MARGIN ROUND_UP(RADIUS, CHUNK)
#define PATCH_WIDTH (BLOCK_WIDTH + 2 * PATCH_MARGIN)

typedef uint patch_row[4][PATCH_WIDTH]; /* blue, green and red as floats, and whole pixels */
#define AROUND const patch_row *around

INLINE void fill_patch(patch_row *patch, SOURCE source, int2 size, int radius)
{
    int rows = min(BLOCK_HEIGHT, size.y - BLOCK_TOP) + 2 * radius;
    for_cells (column, PATCH_WIDTH / CHUNK, row, rows) {
        chunk value = fetch_chunk(source, size, BLOCK_LEFT - PATCH_MARGIN + column * CHUNK,
                                  BLOCK_TOP - radius + row);
        for_unrolled (int plane = 0; plane < 4; plane++)
            ((stored_chunk *)patch[row][plane])[column] =
                plane < 3 ? as_chunk(channel_of(value, plane)) : value;
    }
}

#define SURROUNDINGS(source, size, radius)                                                         \
    patch_row around[BLOCK_HEIGHT + 2 * RADIUS] __attribute__((aligned(64)));                      \
    fill_patch(around + RADIUS - (radius), source, size, radius)

#define neighbours_are_whole(size, x) true
#define READ_NEIGHBOURS(name, size, x, y, whole)                                                   \
    const uint *name = &around[(y)-BLOCK_TOP + RADIUS][0][(x)-BLOCK_LEFT + PATCH_MARGIN]
#define neighbours_plane(name, offset, plane)                                                      \
    *(const stored_chunk *)((name) + (plane)*PATCH_WIDTH + (offset))
#define neighbours_at(name, offset) neighbours_plane(name, offset, 3)
#define neighbours_channel(name, offset, channel) as_floats(neighbours_plane(name, offset, channel))

#else

#define AROUND SOURCE around
#define SURROUNDINGS(source, size, radius) (void)0
#define around source

/* Whether all of them can be read in whole chunks. */
INLINE bool neighbours_are_whole(int2 size, int x)
{
    return x >= MARGIN && chunk_is_whole(size, x + MARGIN);
}

/* `whole` and `offset` have to be known at compile time. */
#define READ_NEIGHBOURS(name, size, x, y, whole)                                                   \
    chunk name[MARGIN / 2 + 1];                                                                    \
    for_unrolled (int i = 0; i <= MARGIN / 2; i++)                                                 \
    name[i] = read_chunk(around, size, (x)-MARGIN + 4 * i, y, whole)
#define neighbours_at(name, offset) vload4(0, (uint *)name + MARGIN + (offset))
#define neighbours_channel(name, offset, channel) channel_of(neighbours_at(name, offset), channel)

#endif
