/* The Gaussian with the weights 1, 2, 1, after three_by_three.cl, without widening any byte.
 *
 * Averages of averages give an estimate. Each rounds up, so 16 times the estimate exceeds the
 * weighted sum by 0 to 24. The sum's low byte is enough to find that excess, and where it is above
 * 8, the estimate is one too high. */

typedef uchar bytes __attribute__((vector_size(4 * LANES)));

INLINE bytes average(bytes a, bytes b)
{
#ifdef X86
    return AS(bytes, X86(pavgb)(AS(chunk_bytes, a), AS(chunk_bytes, b)));
#else
    return (a | b) - ((a ^ b) >> 1);
#endif
}

INLINE bytes estimate_of(const bytes three[3])
{
    return average(average(three[0], three[2]), three[1]);
}

INLINE bytes sum_of(const bytes three[3])
{
    return (three[0] + three[1]) + (three[1] + three[2]);
}

INLINE void filter_tile(TILE_PARAMETERS)
{
    bytes estimates[TILE_HEIGHT + 2], sums[TILE_HEIGHT + 2];
    for_unrolled (int y = 0; y < TILE_HEIGHT + 2; y++) {
        bytes row[3];
        for_unrolled (int x = 0; x < 3; x++)
            row[x] = AS(bytes, tap(TILE, x, y));
        estimates[y] = estimate_of(row);
        sums[y] = sum_of(row);
        if (y < 2)
            continue;
        bytes estimate = estimate_of(estimates + y - 2);
        chunk_bytes excess = AS(chunk_bytes, (estimate << 4) - sum_of(sums + y - 2));
        put(TILE, y - 2, AS(chunk, estimate + AS(bytes, excess > 8)));
    }
}
