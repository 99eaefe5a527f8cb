/* BGRA to a raw frame. A colour sample is the mean of its pixels, and alpha is left out. */

typedef struct {
    float black, gain, red, blue, u_gain, v_gain;
} factors;

INLINE run read_pixels(SOURCE source, int2 size, int x, int y, bool whole)
{
    return read_run(source, size, x, y, whole && run_is_whole(size, x));
}

#if TRIPLES

INLINE void pack_run(SOURCE source, global uchar *raw, int2 size, factors by, int x, int y,
                     bool whole)
{
    run value = read_pixels(source, size, x, y, whole);
    for_unrolled (int quad = 0; quad < RUN / 4; quad++) {
        place at = place_after(place_of(size, 0, x, y), 12 * quad);
#ifdef FORMAT_bgr
        uchar16 triples = as_uchar16(((uint4 *)&value)[quad]).s01245689acdeffff;
#else
        uchar16 triples = as_uchar16(((uint4 *)&value)[quad]).s210654a98edcffff;
#endif
        store_uchar4(raw, at, whole, triples.s0123);
        store_uchar4(raw, place_after(at, 4), whole, triples.s4567);
        store_uchar4(raw, place_after(at, 8), whole, triples.s89ab);
    }
}

#else

/* `u` and `v` have a value for each pixel, about zero. `luma` is that of the last row. */
INLINE void store_colour(global uchar *raw, int2 size, int x, int y, bool whole, run luma, levels u,
                         levels v)
{
#if defined(FORMAT_i444)
    store_bytes(raw, place_of(size, 1, x, y), whole, to_bytes(rounded(u + 128.0f)));
    store_bytes(raw, place_of(size, 2, x, y), whole, to_bytes(rounded(v + 128.0f)));
#elif !defined(FORMAT_gray)
    levels sums = ((run)(PLACES)&1) == V_FIRST ? u + u.PAIRS_SWAPPED : v + v.PAIRS_SWAPPED;
    run both = rounded(sums * 0.5f + 128.0f);
#if INTERLEAVED
    store_byte_pairs(raw, place_of(size, 0, x, y), whole,
                     to_byte_pairs(luma << LUMA_SHIFT | both << (8 - LUMA_SHIFT)));
#elif HALF_PLANES
    store_half_bytes(raw, place_of(size, 1, x, y), whole, to_bytes(both).even);
    store_half_bytes(raw, place_of(size, 2, x, y), whole, to_bytes(both).odd);
#else
    store_bytes(raw, place_of(size, 1, x, y), whole, to_bytes(both));
#endif
#endif
}

INLINE void pack_run(SOURCE source, global uchar *raw, int2 size, factors by, int x, int y,
                     bool whole)
{
    levels u = 0.0f, v = 0.0f;
    run luma;
    for_unrolled (int row = y; row < y + ROW_STEP; row++) {
        run value = read_pixels(source, size, x, row, whole);
        levels blue = levels_of(value & 0xff), red = levels_of(value >> 16 & 0xff);
        levels green = levels_of(value >> 8 & 0xff);
        levels brightness = red * by.red + green * (1 - by.red - by.blue) + blue * by.blue;
        u += blue - brightness;
        v += red - brightness;
        luma = rounded(brightness * by.gain + by.black);
#if !INTERLEAVED
        if (row < size.y)
            store_bytes(raw, place_of(size, 0, x, row), whole, to_bytes(luma));
#endif
    }
    store_colour(raw, size, x, y, whole, luma, u * (by.u_gain / ROW_STEP),
                 v * (by.v_gain / ROW_STEP));
}

#endif

kernel GROUP_SIZE(GROUP_ITEMS, 1) void convert(SOURCE source, global uchar *restrict raw, int width,
                                               int height, int black, int gain, int red, int blue,
                                               int u_gain, int v_gain)
{
    int2 size = (int2)(width, height);
    factors by = {FACTOR(black), FACTOR(gain),   FACTOR(red),
                  FACTOR(blue),  FACTOR(u_gain), FACTOR(v_gain)};
#define PACK(x, y, whole) pack_run(source, raw, size, by, x, y, whole)
    FOR_BLOCK(size, PACK)
}
