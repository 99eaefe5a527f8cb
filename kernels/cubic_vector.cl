/* Interpolation on CPUs, in 16-bit sums: `zoom` for maps whose rows and columns stay what they
 * were, and `warp` for any. Both read through plain pointers, which at the edges of the picture
 * point to a copy in which the last pixel is repeated. */

typedef chunk_shorts shorts;

#define LANE_NUMBERS *(constant floats *)&sixteen_numbers
constant float16 sixteen_numbers = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

/* Picks bytes of two chunks, by the same rule in each quad. Those of `b` count from SECOND. */
#define SHUFFLE_QUADS(a, b, rule)                                                                  \
    AS(chunk, __builtin_shufflevector(AS(chunk_bytes, a), AS(chunk_bytes, b), EACH_QUAD(rule)))
#define SECOND (4 * LANES)

#if IMAGE_FRAMES
#define PLAIN_PIXELS(source) ((const uint *)0)
#else
#define PLAIN_PIXELS(source) ((const uint *)(size_t)(source))
#endif

/* Each pair of levels times its pair of signed bytes, added up. */
INLINE shorts weigh_levels(chunk levels, chunk weights)
{
    return AS(shorts, weigh_bytes(as_integers(levels), as_integers(weights)));
}

/* The products, divided by 32768 and rounded. */
INLINE shorts weigh_shorts(shorts sums, chunk weights)
{
    return AS(shorts, scale_halves(AS(integers, sums), as_integers(weights)));
}

/* Down columns, the weights are the low halves of these words. They leave 64ths of a level. */
INLINE void column_weights(floats part, chunk weights[4])
{
    floats sums[3];
    running_weights(part, -16384, sums);
    chunk before = 0;
    for_unrolled (int i = 0; i < 4; i++) {
        chunk sum = i < 3 ? as_chunk(sums[i] + ROUNDER) : (chunk)(-16384);
        weights[i] = sum - before;
        before = sum;
    }
}

/* Makes pixels of the 64ths of levels of the first two of each quad, and of the other two. */
INLINE chunk chunk_of_halves(shorts first, shorts second)
{
    first >>= 6;
    second >>= 6;
#ifdef X86
    return AS(chunk, X86(packuswb)(first, second));
#else
#define LOW_BYTES(i) i, i + 2, i + 4, i + 6, i + 8, i + 10, i + 12, i + 14
#define BOTH_LOW_BYTES(i) LOW_BYTES(i), LOW_BYTES(i + SECOND)
#define LIMITED(levels) (((levels) & ((levels) > 0)) | ((levels) > 255))
    return SHUFFLE_QUADS(LIMITED(first), LIMITED(second), BOTH_LOW_BYTES);
#endif
}
