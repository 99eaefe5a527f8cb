/* Segments of histograms, which are 16 running totals. */

INLINE ushort16 widen_segment(uchar16 totals)
{
#if VECTOR_LANES
    return __builtin_convertvector(totals, ushort16);
#else
    return convert_ushort16(totals);
#endif
}

INLINE int count_at_most(ushort16 totals, ushort limit)
{
    short16 hits = totals <= limit;
#if VECTOR_LANES && defined(__AVX2__)
    typedef char mask __attribute__((vector_size(32)));
    return __builtin_popcount(__builtin_ia32_pmovmskb256(__builtin_astype(hits, mask))) / 2;
#else
    short8 eight = hits.lo + hits.hi;
    short4 four = eight.lo + eight.hi;
    return -(four.x + four.y + four.z + four.w);
#endif
}
