/* Reading and writing frames, as images (IMAGE_FRAMES) or as buffers of rows without padding.
 * Reads outside the frame give the nearest pixel, and writes outside it are left out.
 *
 * Each way of holding a frame defines load_pixel() and store_pixel() for any place in it, and
 * load_chunk() and store_chunk() for the chunks that chunk_is_whole() accepts. */

#if IMAGE_FRAMES && PACKED_LANES

/* NVIDIA's surface instructions move 16 plain bytes of an image at once, where the standard
 * functions take one pixel through floats. Only a writable image is bound as a surface. */
#define SOURCE write_only image2d_t
#define TARGET write_only image2d_t
#define PLACE(image, x, y) "l"(image), "r"(4 * (x)), "r"(y)
#define CHUNKS_FIT(size) true

INLINE uint load_pixel(SOURCE source, int2 size, int x, int y)
{
    uint pixel;
    __asm__("suld.b.2d.b32.clamp {%0}, [%1, {%2, %3}];" : "=r"(pixel) : PLACE(source, x, y));
    return pixel;
}

INLINE chunk load_chunk(SOURCE source, int2 size, int x, int y)
{
    uint a, b, c, d;
    __asm__("suld.b.2d.v4.b32.clamp {%0, %1, %2, %3}, [%4, {%5, %6}];"
            : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
            : PLACE(source, x, y));
    return (chunk)(a, b, c, d);
}

INLINE void store_pixel(TARGET target, int2 size, int x, int y, uint pixel)
{
    __asm__ volatile("sust.b.2d.b32.zero [%0, {%1, %2}], {%3};" ::PLACE(target, x, y), "r"(pixel));
}

INLINE void store_chunk(TARGET target, int2 size, int x, int y, chunk value)
{
    __asm__ volatile(
        "sust.b.2d.v4.b32.zero [%0, {%1, %2}], {%3, %4, %5, %6};" ::PLACE(target, x, y),
        "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w));
}

#elif IMAGE_FRAMES

#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
#define CHUNKS_FIT(size) true

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* At 2^23 a float's low bits are a whole number, so no slow conversion is needed either way. */
INLINE uint load_pixel(SOURCE source, int2 size, int x, int y)
{
    uint4 levels = as_uint4(read_imagef(source, nearest, (int2)(x, y)) * 255.0f + 0x1p23f);
    return as_uint(convert_uchar4(levels.zyxw));
}

INLINE void store_pixel(TARGET target, int2 size, int x, int y, uint pixel)
{
    uint4 levels = convert_uint4(as_uchar4(pixel).zyxw) | as_uint(0x1p23f);
    write_imagef(target, (int2)(x, y), (as_float4(levels) - 0x1p23f) * (1.0f / 255));
}

#define load_chunk read_broken_chunk

INLINE void store_chunk(TARGET target, int2 size, int x, int y, chunk value)
{
    for_unrolled (int i = 0; i < CHUNK; i++)
        store_pixel(target, size, x + i, y, WORD(value, i));
}

#else

#define SOURCE global const uint *restrict
#define TARGET global uint *restrict
#define CHUNKS_FIT(size) (VECTOR_LANES || (size).x % CHUNK == 0)
#define ROW_OF(frame, size, row) ((frame) + (uint)((row) * (size).x))
#define load_pixel(source, size, x, y) ROW_OF(source, size, y)[x]
#define load_chunk(source, size, x, y) *(global const stored_chunk *)(ROW_OF(source, size, y) + (x))
#define store_pixel(target, size, x, y, pixel) (ROW_OF(target, size, y)[x] = (pixel))
#define store_chunk(target, size, x, y, value)                                                     \
    (*(global stored_chunk *)(ROW_OF(target, size, y) + (x)) = (value))

#endif

/* Images clamp by themselves. */
INLINE int within(int place, int length)
{
    return IMAGE_FRAMES ? place : min(max(place, 0), length - 1);
}

INLINE uint read_pixel(SOURCE source, int2 size, int x, int y)
{
    return load_pixel(source, size, within(x, size.x), within(y, size.y));
}

INLINE void write_pixel(TARGET target, int2 size, int x, int y, uint pixel)
{
    if (x < size.x && y < size.y)
        store_pixel(target, size, x, y, pixel);
}

/* Inside a loop this is a single comparison, as a negative place counts as a large one. */
INLINE bool chunk_is_inside(int width, int x)
{
    return (uint)x < (uint)max(width - (CHUNK - 1), 0);
}

/* Whether the chunks at `x`, a multiple of 4, can be moved whole. */
INLINE bool chunk_is_whole(int2 size, int x)
{
    return CHUNKS_FIT(size) && chunk_is_inside(size.x, x);
}

RARE chunk read_broken_chunk(SOURCE source, int2 size, int x, int y)
{
    if (VECTOR_LANES && (x + CHUNK <= 0 || x >= size.x))
        return (chunk)(read_pixel(source, size, x, y));
    chunk value;
    for_unrolled (int i = 0; i < CHUNK; i++)
        WORD(value, i) = read_pixel(source, size, x + i, y);
    return value;
}

RARE void write_broken_chunk(TARGET target, int2 size, int x, int y, chunk value)
{
    for_unrolled (int i = 0; i < CHUNK; i++)
        write_pixel(target, size, x + i, y, WORD(value, i));
}

/* Decide `whole` outside a loop over rows, so that its loads overlap. */
INLINE chunk read_chunk(SOURCE source, int2 size, int x, int y, bool whole)
{
    if (whole)
        return load_chunk(source, size, x, within(y, size.y));
    return read_broken_chunk(source, size, x, y);
}

INLINE void write_chunk(TARGET target, int2 size, int x, int y, chunk value)
{
    if (CHUNKS_FIT(size) && chunk_is_inside(y < size.y ? size.x : 0, x))
        store_chunk(target, size, x, y, value);
    else
        write_broken_chunk(target, size, x, y, value);
}

/* Asks for memory that will be needed soon, where a CPU would not foresee it. */
#if VECTOR_LANES && !IMAGE_FRAMES
#define expect(place) __builtin_prefetch((const void *)(size_t)(place), 0, 2)
#else
#define expect(place) (void)0
#endif

/* A work-group's block of the target, from the tiling that the host defines after this file. */
#define BLOCK_WIDTH (BLOCK_CHUNKS * CHUNK)
#define BLOCK_HEIGHT (TILE_HEIGHT * BLOCK_TILES)
#define BLOCK_LEFT ((int)get_group_id(0) * BLOCK_WIDTH)
#define BLOCK_TOP ((int)get_group_id(1) * BLOCK_HEIGHT)
#define MARGIN ROUND_UP(RADIUS, 4) /* what a window needs beside it, in whole quads */

/* The work-item's place in its group, as a constant where it is alone. */
#define ITEM (GROUP_ITEMS == 1 ? 0 : (int)get_local_id(0))

/* Shares a grid of cells among the GROUP_ITEMS of a work-group, which on a CPU is one. */
#if VECTOR_LANES
#define group_barrier() (void)0
#define for_cells(column, columns, row, rows)                                                      \
    for_rolled (int row = 0; row < (rows); row++)                                                  \
        for_rolled (int column = 0; column < (columns); column++)
#else
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define for_cells(column, columns, row, rows)                                                      \
    for_rolled (int cell = ITEM, column, row;                                                      \
                column = (uint)cell % (columns), row = (uint)cell / (columns),                     \
                cell < (columns) * (rows);                                                         \
                cell += GROUP_ITEMS)
#endif

/* For kernels that make each chunk by itself: all chunks of the work-group's block of the target.
 */
#define ROWS_AT_ONCE DIVIDE_UP(GROUP_ITEMS, BLOCK_CHUNKS)
#define for_chunks(across, down, size)                                                             \
    for_rolled (int down = BLOCK_TOP + ITEM / BLOCK_CHUNKS;                                        \
                down < min(BLOCK_TOP + BLOCK_HEIGHT, (size).y); down += ROWS_AT_ONCE)              \
        for_rolled (int across = BLOCK_LEFT + ITEM % BLOCK_CHUNKS * CHUNK;                         \
                    across < min(BLOCK_LEFT + BLOCK_WIDTH, (size).x);                              \
                    across += GROUP_ITEMS * CHUNK)

/* read_chunk() for any `x`, where nothing is gained by deciding beforehand. */
INLINE chunk fetch_chunk(SOURCE source, int2 size, int x, int y)
{
    return read_chunk(source, size, x, y,
                      chunk_is_whole(size, x) && (VECTOR_LANES || x % CHUNK == 0));
}
