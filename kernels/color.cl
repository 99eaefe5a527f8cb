/* Scales each channel, and adds to all three a weighted sum of them and an offset. That is enough
 * for exposure, white balance, contrast and saturation together. */

typedef struct {
    float own[3], shared[3], offset;
} color_tables;

INLINE void color_load(color_tables *tables, global const uchar *data)
{
    *tables = *(global const color_tables *)data;
}

INLINE chunk color_apply(const color_tables *tables, chunk value, int2 size, int x, int y)
{
    floats levels[3], common = tables->offset;
    for_unrolled (int i = 0; i < 3; i++) {
        levels[i] = channel_of(value, i);
        common = levels[i] * tables->shared[i] + common;
    }
    return to_colour(levels[0] * tables->own[0] + common, levels[1] * tables->own[1] + common,
                     levels[2] * tables->own[2] + common) |
           (value & ALPHA);
}
