/* Scales a frame to the middle of another, with black beside it, for outputs whose size is fixed.
 * A pixel is the mean of bilinear samples, as many as it takes to leave no source pixel out. */

/* `weight` is out of 256. Two channels at a time, in the halves of a word. */
INLINE chunk mix_pixels(chunk a, chunk b, chunk weight)
{
    chunk even = (a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight + 0x800080;
    chunk odd = (a >> 8 & 0xff00ff) * (256 - weight) + (b >> 8 & 0xff00ff) * weight + 0x800080;
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}

/* Positions are in 256ths of a pixel, from the first one's centre. */
INLINE chunk sample_chunk(SOURCE source, int2 size, chunk across, int down)
{
    chunk rows[2];
    for_unrolled (int row = 0; row < 2; row++) {
        chunk left, right;
        for_unrolled (int i = 0; i < CHUNK; i++) {
            int x = WORD(across, i) >> 8, y = (down >> 8) + row;
            WORD(left, i) = read_pixel(source, size, x, y);
            WORD(right, i) = read_pixel(source, size, x + 1, y);
        }
        rows[row] = mix_pixels(left, right, across & 0xff);
    }
    return mix_pixels(rows[0], rows[1], (chunk)(down & 0xff));
}

INLINE chunk scale_chunk(SOURCE source, int2 size, float2 step, int taps, int x, int y)
{
    floats sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for_rolled (int tap = 0; tap < taps * taps; tap++) {
        float2 part = (float2)(tap % taps + 0.5f, tap / taps + 0.5f) / taps;
        floats across = (floats_of((chunk)(PLACES)) + (x + part.x)) * (step.x * 256) - 127.5f;
        float down = (y + part.y) * (step.y * 256) - 127.5f;
        chunk value =
            sample_chunk(source, size, to_chunk(across > 0.0f ? across : 0.0f), max((int)down, 0));
        for_unrolled (int i = 0; i < 4; i++)
            sums[i] += channel_of(value, i);
    }
    chunk mean = 0;
    for_unrolled (int i = 0; i < 4; i++)
        mean |= to_channel(sums[i] * (1.0f / (taps * taps)), i);
    return mean;
}

INLINE void fit_chunk(SOURCE source, TARGET target, int2 from, int2 size, int2 inner, int x, int y)
{
    float2 step = convert_float2(from) / convert_float2(inner);
    int2 at = (int2)(x, y) - (size - inner) / 2;
    chunk value = 0xff000000;
    if (at.y >= 0 && at.y < inner.y && at.x + CHUNK > 0 && at.x < inner.x) {
        int taps = DIVIDE_UP(max(from.x, from.y), 2 * max(inner.x, inner.y));
        chunk scaled = scale_chunk(source, from, step, taps, at.x, at.y);
        value = (chunk)(PLACES) + (uint)at.x < (uint)inner.x ? scaled : value;
    }
    write_chunk(target, size, x, y, value);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void convert(SOURCE source, TARGET target, int width, int height,
                                               int source_width, int source_height, int inner_width,
                                               int inner_height)
{
    int2 size = (int2)(width, height), from = (int2)(source_width, source_height);
    for_chunks (x, y, size)
        fit_chunk(source, target, from, size, (int2)(inner_width, inner_height), x, y);
}
