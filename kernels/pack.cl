/* BGRA to a raw frame. A colour sample is the mean of its pixels, and alpha is left out. */

typedef struct {
    float black, gain, red, blue, u_gain, v_gain;
} factors;

#if TRIPLES

INLINE void pack_chunk(SOURCE source, global uchar *raw, int2 size, factors by, int x, int y,
                       bool whole)
{
    chunk value = read_pixels(source, size, x, y, whole);
    for_unrolled (int quad = 0; quad < CHUNK / 4; quad++) {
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
INLINE void store_colour(global uchar *raw, int2 size, int x, int y, bool whole, chunk luma,
                         floats u, floats v)
{
#if defined(FORMAT_i444)
    store_bytes(raw, place_of(size, 1, x, y), whole, to_bytes(to_channel(u + 128.0f, 0)));
    store_bytes(raw, place_of(size, 2, x, y), whole, to_bytes(to_channel(v + 128.0f, 0)));
#elif !defined(FORMAT_gray)
    floats sums = ((chunk)(PLACES)&1) == V_FIRST ? u + u.PAIRS_SWAPPED : v + v.PAIRS_SWAPPED;
    chunk both = to_channel(sums * 0.5f + 128.0f, 0);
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

INLINE void pack_chunk(SOURCE source, global uchar *raw, int2 size, factors by, int x, int y,
                       bool whole)
{
    floats u = -0.0f,
           v = -0.0f; /* only this zero leaves every sum as it is, and so costs nothing */
    chunk luma;
    for_unrolled (int i = 0; i < ROW_STEP; i++) {
        chunk value = read_pixels(source, size, x, y + i, whole);
        floats blue = channel_of(value, 0), red = channel_of(value, 2);
        floats green = channel_of(value, 1);
        floats brightness = red * by.red + green * (1 - by.red - by.blue) + blue * by.blue;
        u += blue - brightness;
        v += red - brightness;
        luma = as_chunk(brightness * by.gain + by.black + 0x1p23f) & 0xff; /* never out of range */
#if !INTERLEAVED
        if (whole || y + i < size.y)
            store_bytes(raw, place_of(size, 0, x, y + i), whole, to_bytes(luma));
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
#define PACK(x, y, whole) pack_chunk(source, raw, size, by, x, y, whole)
    FOR_BLOCK(size, PACK)
}
