/* Reading and rearranging quads: the groups of four pixels of which chunks are made. */

typedef uint4 stored_quad __attribute__((aligned(4)));

/* Four pixels from any place. With `whole`, they are known to lie within the frame. */
INLINE uint4 read_quad(SOURCE source, int2 size, int x, int y, bool whole)
{
#if VECTOR_LANES && !IMAGE_FRAMES
    if (whole)
        return *(global const stored_quad *)(ROW_OF(source, size, y) + (uint)x);
#endif
    uint4 quad;
    for_unrolled (int i = 0; i < 4; i++)
        WORD(quad, i) = read_pixel(source, size, x + i, y);
    return quad;
}

#if VECTOR_LANES
/* Picks bytes of two chunks, by the same rule in each quad. Those of `b` count from SECOND. */
#define SHUFFLE_QUADS(a, b, rule)                                                                  \
    AS(chunk, __builtin_shufflevector(AS(chunk_bytes, a), AS(chunk_bytes, b), EACH_QUAD(rule)))
#define SECOND (4 * LANES)
#define FOUR_FROM(i) i, i + 1, i + 2, i + 3
#define EIGHT_FROM(i) FOUR_FROM(i), FOUR_FROM(i + 4)
#define FIRST_HALVES(i) EIGHT_FROM(i), EIGHT_FROM(i + SECOND)
#define SECOND_HALVES(i) FIRST_HALVES(i + 8)
#endif
