/* Weighted sums, for the Gaussian: two steps whose weights each total 256, none above 255, taken
 * two taps at a time.
 *
 * Down: rows_of() prepares the chunks of two rows, and rows_weigh() adds them to 16-bit sums. Of
 * each quad, sums[0] gets the first two pixels and sums[1] the others, one word to a channel.
 * Across: neighbours_weigh() adds such words to the 32-bit totals of one pixel of each quad,
 * which start at TOTAL_START. chunk_of_totals() rounds the totals of a quad's four pixels. */

#if VECTOR_LANES

typedef struct {
    chunk_bytes pairs[2];
} two_rows;

/* One factor of each product has to be signed, so samples are lowered by 128 throughout. */
#define TOTAL_START ((128 << 16) + 32768)
#define ROW_WEIGHTS(a, b) (((a) | (b) << 8) * 0x10001U)
#define NEIGHBOUR_WEIGHTS(a, b) ((a) | (b) << 16)

#define BOTH_ROWS(i) i, i + 4 * LANES
#define CHANNEL(i) BOTH_ROWS(i), BOTH_ROWS(i + 4)
#define FIRST_PAIR(i) CHANNEL(i), CHANNEL(i + 1), CHANNEL(i + 2), CHANNEL(i + 3)
#define SECOND_PAIR(i) FIRST_PAIR(i + 8)

INLINE two_rows rows_of(chunk upper, chunk lower)
{
    chunk_bytes a = AS(chunk_bytes, upper ^ 0x80808080), b = AS(chunk_bytes, lower ^ 0x80808080);
    return (two_rows){{__builtin_shufflevector(a, b, EACH_QUAD(FIRST_PAIR)),
                       __builtin_shufflevector(a, b, EACH_QUAD(SECOND_PAIR))}};
}

INLINE void rows_weigh(chunk sums[2], two_rows rows, uint weights)
{
    for_unrolled (int i = 0; i < 2; i++) {
#ifdef X86
        chunk_shorts products = X86(pmaddubsw)(AS(chunk_bytes, (chunk)(weights)), rows.pairs[i]);
#else
        chunk_shorts both = AS(chunk_shorts, rows.pairs[i]);
        chunk_shorts products =
            (both << 8 >> 8) * (short)(weights & 0xff) + (both >> 8) * (short)(weights >> 24);
#endif
        sums[i] = AS(chunk, AS(chunk_shorts, sums[i]) + products);
    }
}

INLINE chunk neighbours_weigh(chunk totals, chunk sums, uint weights)
{
#ifdef X86
    chunk_ints products = X86(pmaddwd)(AS(chunk_shorts, sums), AS(chunk_shorts, (chunk)(weights)));
#else
    chunk_ints both = AS(chunk_ints, sums);
    chunk_ints products =
        (both << 16 >> 16) * (short)weights + (both >> 16) * (short)(weights >> 16);
#endif
    return totals + AS(chunk, products);
}

#define THIRD_BYTES(i) i + 2, i + 6, i + 10, i + 14
#define TWO_PIXELS(i) THIRD_BYTES(i), THIRD_BYTES(i + 4 * LANES)
#define TWICE(i) TWO_PIXELS(i), TWO_PIXELS(i)

INLINE chunk chunk_of_totals(const chunk totals[4])
{
#ifdef X86
    chunk_shorts first =
        X86(packssdw)(AS(chunk_ints, totals[0] >> 16), AS(chunk_ints, totals[1] >> 16));
    chunk_shorts second =
        X86(packssdw)(AS(chunk_ints, totals[2] >> 16), AS(chunk_ints, totals[3] >> 16));
    return AS(chunk, X86(packuswb)(first, second));
#else
    chunk first = AS(chunk, __builtin_shufflevector(AS(chunk_bytes, totals[0]),
                                                    AS(chunk_bytes, totals[1]), EACH_QUAD(TWICE)));
    chunk second = AS(chunk, __builtin_shufflevector(AS(chunk_bytes, totals[2]),
                                                     AS(chunk_bytes, totals[3]), EACH_QUAD(TWICE)));
    for_unrolled (int i = 0; i < LANES; i++)
        first[i] = i & 2 ? second[i] : first[i];
    return first;
#endif
}

#else

typedef struct {
    chunk upper[2], lower[2];
} two_rows;

#define TOTAL_START 32768
#define ROW_WEIGHTS(a, b) ((a) | (b) << 8)
#define NEIGHBOUR_WEIGHTS ROW_WEIGHTS

/* The low halves of two words as one, and their high halves. */
#if PACKED_LANES
PTX_BINARY(low_halves, "prmt.b32 %0, %1, %2, 0x5410;")
PTX_BINARY(high_halves, "prmt.b32 %0, %1, %2, 0x7632;")
#else
#define low_halves(a, b) (((a)&0xffff) | (b) << 16)
#define high_halves(a, b) ((a) >> 16 | ((b)&0xffff0000))
#endif

INLINE chunk widen_pair(uint2 pair)
{
    uint blue_green = low_halves(pair.x, pair.y), red_alpha = high_halves(pair.x, pair.y);
    return (chunk)(blue_green, blue_green >> 8, red_alpha, red_alpha >> 8) & 0x00ff00ff;
}

INLINE two_rows rows_of(chunk upper, chunk lower)
{
    return (two_rows){{widen_pair(upper.lo), widen_pair(upper.hi)},
                      {widen_pair(lower.lo), widen_pair(lower.hi)}};
}

INLINE void rows_weigh(chunk sums[2], two_rows rows, uint weights)
{
    for_unrolled (int i = 0; i < 2; i++)
        sums[i] += rows.upper[i] * (weights & 0xff) + rows.lower[i] * (weights >> 8);
}

INLINE chunk neighbours_weigh(chunk totals, chunk sums, uint weights)
{
#if PACKED_LANES
    for_unrolled (int i = 0; i < CHUNK; i++)
        __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;"
                : "+r"(WORD(totals, i))
                : "r"(WORD(sums, i)), "r"(weights));
    return totals;
#else
    return totals + (sums & 0xffff) * (weights & 0xff) + (sums >> 16) * (weights >> 8);
#endif
}

INLINE chunk chunk_of_totals(const chunk totals[4])
{
    chunk result;
    for_unrolled (int i = 0; i < 4; i++)
        WORD(result, i) =
            high_halves(totals[i].x, totals[i].z) | high_halves(totals[i].y, totals[i].w) << 8;
    return result;
}

#endif
