/* A raw frame to BGRA. Each colour sample covers its pixels evenly, as in ffmpeg and OpenCV. */

#if TRIPLES

INLINE void unpack_chunks(global const uchar *raw, int2 size, int encoding, int x, int y,
                          bool whole, chunk rows[ROW_STEP])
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
    rows[0] = value | ALPHA;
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

INLINE void unpack_chunks(global const uchar *raw, int2 size, int encoding, int x, int y,
                          bool whole, chunk rows[ROW_STEP])
{
    constant raw_factors *by = factors_of(encoding);
    floats u = load_colour(raw, size, 1 + V_FIRST, x, y, whole);
    floats v = load_colour(raw, size, 2 - V_FIRST, x, y, whole);
    floats blue = u * by->blue_by_u + by->starts[0], red = v * by->red_by_v + by->starts[2];
    floats green = u * by->green_by_u + (v * by->green_by_v + by->starts[1]);
    for_unrolled (int i = 0; i < ROW_STEP; i++) {
        floats luma =
            floats_of(load_luma(raw, size, x, whole ? y + i : min(y + i, size.y - 1), whole));
        float gain = by->luma_gain;
        rows[i] = to_colour(luma * gain + blue, luma * gain + green, luma * gain + red) | ALPHA;
    }
}

#endif
