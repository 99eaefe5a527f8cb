/* Median of 3 by 3 pixels, after three_by_three.cl. The host defines NETWORK. */

#define TAP(name, x, y) samples name = samples_of(tap(TILE, x, y), 0);
#define MEDIAN(name, x, y) put(TILE, y, pixels_of(name, 0));

INLINE void filter_tile(TILE_PARAMETERS)
{
    NETWORK
}
