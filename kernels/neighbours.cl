/* The pixels up to RADIUS to each side of a chunk, for filters that weigh each of them anew.
 *
 * A kernel declares SURROUNDINGS, with the rows that it needs above and below, and hands `around`
 * on. Then READ_NEIGHBOURS names one row, and neighbours_at() and neighbours_channel() give a chunk
 * at an offset in it. It takes its chunks by for_centres, and writes them by write_centre(). */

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

#elif PACKED_LANES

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

#else

/* Other GPUs have too few registers for rows, so the block is in local memory. A chunk stands
 * upright there, so that neighbouring items take neighbouring pixels. */
#define PATCH_WIDTH (BLOCK_WIDTH + 2 * RADIUS)

/* Where every device has the room, a pixel is kept with its channels as floats before it. */
#if PATCH_WIDTH * (BLOCK_HEIGHT + 2 * RADIUS) * 16 <= 32768
typedef uint4 kept;
#define kept_of(pixel)                                                                             \
    (uint4)(as_uint3(floats_of((chunk)(pixel) >> (chunk)(0, 8, 16, 24) & 0xff).xyz), pixel)
#define plane_of(value, plane) WORD(value, plane)
#define neighbours_channel(name, offset, channel) as_floats(neighbours_plane(name, offset, channel))
#else
typedef uint kept;
#define kept_of(pixel) (pixel)
#define plane_of(value, plane) (value)
#define neighbours_channel(name, offset, channel) channel_of(neighbours_at(name, offset), channel)
#endif
#define AROUND local const kept *around

INLINE void fill_patch(local kept *patch, SOURCE source, int2 size, int radius)
{
    for_cells (column, PATCH_WIDTH, row, BLOCK_HEIGHT + 2 * radius) {
        uint pixel =
            read_pixel(source, size, BLOCK_LEFT - RADIUS + column, BLOCK_TOP - radius + row);
        patch[(RADIUS - radius + row) * PATCH_WIDTH + column] = kept_of(pixel);
    }
    group_barrier();
}

INLINE chunk neighbours_plane(local const kept *row, int offset, int plane)
{
    chunk result;
    for_unrolled (int i = 0; i < CHUNK; i++) {
        kept value = row[i * PATCH_WIDTH + offset];
        WORD(result, i) = plane_of(value, plane);
    }
    return result;
}

#define SURROUNDINGS(source, size, radius)                                                         \
    local kept around[(BLOCK_HEIGHT + 2 * RADIUS) * PATCH_WIDTH];                                  \
    fill_patch(around, source, size, radius)

#define neighbours_are_whole(size, x) true
#define READ_NEIGHBOURS(name, size, x, y, whole)                                                   \
    local const kept *name =                                                                       \
        around + ((y)-BLOCK_TOP + RADIUS) * PATCH_WIDTH + (x)-BLOCK_LEFT + RADIUS
#define neighbours_at(name, offset) neighbours_plane(name, offset, 3)

#endif

#if VECTOR_LANES || PACKED_LANES
#define for_centres for_chunks
#define write_centre write_chunk
#define neighbours_distance(name, offset, middle)                                                  \
    colour_distance(neighbours_at(middle, 0), neighbours_at(name, offset))
#else
/* The block has one chunk for each item. */
#define for_centres(across, down, size)                                                            \
    int across = BLOCK_LEFT + ITEM % BLOCK_WIDTH, down = BLOCK_TOP + ITEM / BLOCK_WIDTH * CHUNK;   \
    if (across < (size).x && down < (size).y)

INLINE void write_centre(TARGET target, int2 size, int x, int y, chunk value)
{
    for_unrolled (int i = 0; i < CHUNK; i++)
        write_pixel(target, size, x, y + i, WORD(value, i));
}

#define CHANNEL_GAP(name, offset, middle, channel)                                                 \
    fabs(neighbours_channel(name, offset, channel) - neighbours_channel(middle, 0, channel))
#define neighbours_distance(name, offset, middle)                                                  \
    (CHANNEL_GAP(name, offset, middle, 0) + CHANNEL_GAP(name, offset, middle, 1) +                 \
     CHANNEL_GAP(name, offset, middle, 2))
#endif
