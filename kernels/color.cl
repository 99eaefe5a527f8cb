/* Scales each channel, and adds to all three a weighted sum of them and an offset. That is enough
 * for exposure, white balance, contrast and saturation together. */

typedef struct {
    float own[3], shared[3], offset;
} color_factors;

typedef struct {
    color_factors factors;
    /* For usual values, x86 works in 16 bits, in 32nds of a level. A word has blue and red, or
     * green and alpha. */
    bool fits;
    uint own[2], shared[2], offset;
} color_tables;

INLINE uint color_pair(float low, float high, float unit)
{
    return (convert_int_rte(low * unit) & 0xffff) | (uint)convert_int_rte(high * unit) << 16;
}

INLINE void color_load(color_tables *tables, global const uchar *data)
{
    color_factors given = tables->factors = *(global const color_factors *)data;
    float own = fmax(fmax(given.own[0], given.own[1]), given.own[2]);
    float shared = fabs(given.shared[0] + given.shared[1] + given.shared[2]);
    tables->fits = shared < 1.9f && 255 * (own + shared) + fabs(given.offset) < 1000;
    for_unrolled (int i = 0; i < 2; i++) {
        tables->own[i] = color_pair(given.own[i], i ? 0 : given.own[2], -0x1p13f);
        tables->shared[i] = color_pair(given.shared[i], i ? 0 : given.shared[2], -0x1p14f);
    }
    tables->offset = color_pair(given.offset + 0.5f, given.offset + 0.5f, 32);
}

#ifdef X86
#define COLOR_SHORTS(word) AS(chunk_shorts, (chunk)(word))
#define COLOR_HIGH_TWICE(i) i + 2, i + 3, i + 2, i + 3
#define COLOR_HIGH_HALVES(i)                                                                       \
    COLOR_HIGH_TWICE(i), COLOR_HIGH_TWICE(i + 4), COLOR_HIGH_TWICE(i + 8), COLOR_HIGH_TWICE(i + 12)
#define COLOR_PIXEL(i) i, i + 8, i + 1, i + 9
#define COLOR_QUAD(i) COLOR_PIXEL(i), COLOR_PIXEL(i + 2), COLOR_PIXEL(i + 4), COLOR_PIXEL(i + 6)

INLINE chunk color_in_16_bits(const color_tables *tables, chunk value)
{
    chunk_shorts levels[2]; /* times -128, which a signed byte can hold */
    chunk_ints sum = AS(chunk_ints, (chunk)(0));
    for_unrolled (int i = 0; i < 2; i++) {
        levels[i] =
            X86(pmaddubsw)(AS(chunk_bytes, value), AS(chunk_bytes, (chunk)(0x800080U << 8 * i)));
        sum += X86(pmaddwd)(levels[i], COLOR_SHORTS(tables->shared[i]));
    }
    chunk_bytes sums = AS(chunk_bytes, sum);
    chunk_shorts common =
        AS(chunk_shorts, __builtin_shufflevector(sums, sums, EACH_QUAD(COLOR_HIGH_HALVES))) +
        COLOR_SHORTS(tables->offset);
    for_unrolled (int i = 0; i < 2; i++)
        levels[i] = (X86(pmulhrsw)(levels[i], COLOR_SHORTS(tables->own[i])) + common) >> 5;
    chunk_bytes both = X86(packuswb)(levels[0], levels[1]);
    return (AS(chunk, __builtin_shufflevector(both, both, EACH_QUAD(COLOR_QUAD))) & ~ALPHA) |
           (value & ALPHA);
}
#endif

INLINE chunk color_apply(const color_tables *all, chunk value, int2 size, int x, int y)
{
#ifdef X86
    if (all->fits)
        return color_in_16_bits(all, value);
#endif
    const color_factors *tables = &all->factors;
    floats levels[3], common = tables->offset;
    for_unrolled (int i = 0; i < 3; i++) {
        levels[i] = channel_of(value, i);
        common = levels[i] * tables->shared[i] + common;
    }
    return to_colour(levels[0] * tables->own[0] + common, levels[1] * tables->own[1] + common,
                     levels[2] * tables->own[2] + common) |
           (value & ALPHA);
}
