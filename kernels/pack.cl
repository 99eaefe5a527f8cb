/* BGRA to a raw frame. A colour sample is the mean of its pixels, and alpha is left out. */

#if TRIPLES

INLINE void pack_chunks(global uchar *raw, int2 size, int encoding, int x, int y, bool whole,
                        const chunk rows[ROW_STEP])
{
    chunk value = rows[0];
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

#define weigh_colour(outer, green, first, second)                                                  \
    (weigh_halves(as_integers(outer), as_integers((chunk)(first))) +                               \
     weigh_halves(as_integers(green), as_integers((chunk)(second))))

/* From the weighed sum of so many pixels. */
INLINE chunk colour_level(integers sum, uint count)
{
    chunk level = (as_chunk(sum) + 257 * 16384 * count) / (32768 * count);
    return level < 255 ? level : (chunk)(255);
}

/* `outer` has each pixel's blue and red, summed over ROW_STEP rows. `luma` is that of the last row.
 */
INLINE void store_colour(global uchar *raw, int2 size, constant raw_factors *by, int x, int y,
                         bool whole, chunk luma, chunk outer, chunk green)
{
#if defined(FORMAT_i444)
    constant uint *weights = (constant uint *)by->u_and_v_weights;
    for_unrolled (int plane = 1; plane < 3; plane++) {
        integers sum = weigh_colour(outer, green, weights[plane - 1], weights[plane + 1]);
        store_bytes(raw, place_of(size, plane, x, y), whole, to_bytes(colour_level(sum, 1)));
    }
#elif !defined(FORMAT_gray)
    chunk weights[2];
    for_unrolled (int i = 0; i < 2; i++) {
        uint2 pair = V_FIRST ? by->u_and_v_weights[i].yx : by->u_and_v_weights[i];
        weights[i].even = pair.x;
        weights[i].odd = pair.y;
    }
    chunk both = colour_level(weigh_colour(outer + outer.PAIRS_SWAPPED, green + green.PAIRS_SWAPPED,
                                           weights[0], weights[1]),
                              2 * ROW_STEP);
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

INLINE void pack_chunks(global uchar *raw, int2 size, int encoding, int x, int y, bool whole,
                        const chunk rows[ROW_STEP])
{
    constant raw_factors *by = factors_of(encoding);
    chunk outers = 0, greens = 0, luma;
    for_unrolled (int i = 0; i < ROW_STEP; i++) {
        chunk outer = rows[i] & 0xff00ff, green = rows[i] >> 8 & 0xff;
        luma = as_chunk(weigh_colour(outer, green, by->luma_weights[0], by->luma_weights[1])) +
                   by->luma_start >>
               15;
        outers += outer;
        greens += green;
#if !INTERLEAVED
        if (whole || y + i < size.y)
            store_bytes(raw, place_of(size, 0, x, y + i), whole, to_bytes(luma));
#endif
    }
    store_colour(raw, size, by, x, y, whole, luma, outers, greens);
}

#endif
