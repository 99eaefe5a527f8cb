/* A raw frame to BGRA. Each colour sample covers its pixels evenly, as in ffmpeg and OpenCV. */

typedef struct {
    float black, gain, red_by_v, green_by_u, green_by_v, blue_by_u;
} factors;

#if TRIPLES

INLINE void unpack_chunk(global const uchar *raw, TARGET target, int2 size, factors by, int x,
                         int y, bool whole)
{
    chunk value;
    for_unrolled (int quad = 0; quad < CHUNK / 4; quad++) {
        place at = place_after(place_of(size, 0, x, y), 12 * quad);
        uchar16 triples =
            (uchar16)(load_uchar4(raw, at, whole), load_uchar4(raw, place_after(at, 4), whole),
                      load_uchar4(raw, place_after(at, 8), whole), (uchar4)(0));
#ifdef FORMAT_bgr
        ((uint4 *)&value)[quad] = as_uint4(triples.s012c345c678c9abc);
#else
        ((uint4 *)&value)[quad] = as_uint4(triples.s210c543c876cba9c);
#endif
    }
    write_pixels(target, size, x, y, whole, value | ALPHA);
}

#else

INLINE chunk load_luma(global const uchar *raw, int2 size, int x, int y, bool whole)
{
#if INTERLEAVED
    return to_chunk(load_byte_pairs(raw, place_of(size, 0, x, y), whole)) >> LUMA_SHIFT & 0xff;
#else
    return to_chunk(load_bytes(raw, place_of(size, 0, x, y), whole));
#endif
}

/* The first or second colour plane, wherever the format keeps it. */
INLINE floats load_colour(global const uchar *raw, int2 size, int plane, int x, int y, bool whole)
{
#if defined(FORMAT_gray)
    chunk colour = 128;
#elif defined(FORMAT_i444)
    chunk colour = to_chunk(load_bytes(raw, place_of(size, plane, x, y), whole));
#elif HALF_PLANES
    chunk colour = to_chunk(load_half_bytes(raw, place_of(size, plane, x, y), whole).EACH_TWICE);
#else
#if INTERLEAVED
    chunk both =
        to_chunk(load_byte_pairs(raw, place_of(size, 0, x, y), whole)) >> (8 - LUMA_SHIFT) & 0xff;
#else
    chunk both = to_chunk(load_bytes(raw, place_of(size, 1, x, y), whole));
#endif
    chunk colour = plane == 1 ? both.EVENS_TWICE : both.ODDS_TWICE;
#endif
    return floats_of(colour);
}

INLINE void unpack_chunk(global const uchar *raw, TARGET target, int2 size, factors by, int x,
                         int y, bool whole)
{
    floats u = load_colour(raw, size, 1 + V_FIRST, x, y, whole);
    floats v = load_colour(raw, size, 2 - V_FIRST, x, y, whole);
    float start = -by.black * by.gain;
    floats blue = u * by.blue_by_u + (start - 128 * by.blue_by_u);
    floats red = v * by.red_by_v + (start - 128 * by.red_by_v);
    floats green =
        u * by.green_by_u + (v * by.green_by_v + (start - 128 * (by.green_by_u + by.green_by_v)));
    for_unrolled (int i = 0; i < ROW_STEP; i++) {
        floats luma =
            floats_of(load_luma(raw, size, x, whole ? y + i : min(y + i, size.y - 1), whole));
        write_pixels(
            target, size, x, y + i, whole,
            to_colour(luma * by.gain + blue, luma * by.gain + green, luma * by.gain + red) | ALPHA);
    }
}

#endif

kernel GROUP_SIZE(GROUP_ITEMS, 1) void convert(global const uchar *restrict raw, TARGET target,
                                               int width, int height, int black, int gain,
                                               int red_by_v, int green_by_u, int green_by_v,
                                               int blue_by_u)
{
    int2 size = (int2)(width, height);
    factors by = {FACTOR(black),      FACTOR(gain),       FACTOR(red_by_v),
                  FACTOR(green_by_u), FACTOR(green_by_v), FACTOR(blue_by_u)};
#define UNPACK(x, y, whole) unpack_chunk(raw, target, size, by, x, y, whole)
    FOR_BLOCK(size, UNPACK)
}
