/* The Gaussian with the weights 1, 2, 1, for three_by_three.cl. Its sums fit 16 bits.
 *
 * Each two channels are summed as one 16-bit number, and the upper one also by itself. The lower
 * one's sum is the difference, so that channel is never taken apart. */

typedef ushort pairs __attribute__((vector_size(4 * LANES)));

INLINE pairs weigh(pairs before, pairs middle, pairs after)
{
    return (before + middle) + (middle + after);
}

INLINE void filter_tile(const chunk taps[][3], chunk blurred[])
{
    pairs both[TILE_HEIGHT + 2], upper[TILE_HEIGHT + 2];
    for_unrolled (int j = 0; j < TILE_HEIGHT + 2; j++) {
        const pairs *row = (const pairs *)taps[j];
        both[j] = weigh(row[0], row[1], row[2]);
        upper[j] = weigh(row[0] >> 8, row[1] >> 8, row[2] >> 8);
    }
    for_unrolled (int j = 0; j < TILE_HEIGHT; j++) {
        pairs high = weigh(upper[j], upper[j + 1], upper[j + 2]);
        pairs low = weigh(both[j], both[j + 1], both[j + 2]) - (high << 8);
        blurred[j] = AS(chunk, (low + 8) >> 4 | (high + 8) >> 4 << 8);
    }
}
