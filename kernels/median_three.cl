/* Median of 3 by 3 pixels, for three_by_three.cl. The host defines NETWORK. */

#define TAP(name, x, y) samples name = samples_of(taps[y][x], 0);
#define MEDIAN(name, x, y) medians[y] = pixels_of(name, 0);

INLINE void filter_tile(const chunk taps[][3], chunk medians[])
{
    NETWORK
}
