/* Changes how a transparent picture holds its colours. The host defines the names of the actions,
 * which src/pipeline/engine/transparency.c explains. */

INLINE chunk converted(chunk value, int action)
{
    floats alpha = channel_of(value, 3);
    if (action == SHOW_ALPHA)
        return (value >> 24) * 0x010101;
    if (action == FILL_BLACK || action == FILL_WHITE)
        return (chunk)(action == FILL_WHITE ? 0xffffff : 0);
    floats factor = action == MULTIPLY ? alpha * (1.0f / 255)
                    : action == DIVIDE ? 255 / greater(alpha, (floats)(1))
                                       : (floats)(1);
    factor *= lesser(alpha, (floats)(1));
    return to_colour(channel_of(value, 0) * factor, channel_of(value, 1) * factor,
                     channel_of(value, 2) * factor);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void convert(SOURCE source, TARGET target, int width, int height,
                                               int action, int opaque)
{
    int2 size = (int2)(width, height);
    for_chunks (x, y, size) {
        chunk value = fetch_chunk(source, size, x, y);
        write_chunk(target, size, x, y,
                    converted(value, action) | (opaque ? (chunk)(ALPHA) : value & ALPHA));
    }
}

/* The new alpha is where the filtered alpha lies between the filtered black and the filtered white.
 * A filter that makes those two alike, such as an edge detector, leaves alpha as it was. */
INLINE chunk combined(chunk colour, chunk shape, chunk black, chunk white)
{
    floats along = 0, length = 0;
    for_unrolled (int i = 0; i < 3; i++) {
        floats span = channel_of(white, i) - channel_of(black, i);
        along += span * (channel_of(shape, i) - channel_of(black, i));
        length += span * span;
    }
    floats alpha =
        length >= 32.0f * 32 ? 255 * along / greater(length, (floats)(1)) : channel_of(colour, 3);
    chunk packed = to_channel(alpha, 3);
    floats clear = 1 - channel_of(packed, 3) * (1.0f / 255), levels[3];
    for_unrolled (int i = 0; i < 3; i++)
        levels[i] = channel_of(colour, i) - clear * channel_of(black, i);
    return to_colour(levels[0], levels[1], levels[2]) | packed;
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void combine(SOURCE colour, SOURCE shape, SOURCE black,
                                               SOURCE white, TARGET target, int width, int height)
{
    int2 size = (int2)(width, height);
    for_chunks (x, y, size)
        write_chunk(target, size, x, y,
                    combined(fetch_chunk(colour, size, x, y), fetch_chunk(shape, size, x, y),
                             fetch_chunk(black, size, x, y), fetch_chunk(white, size, x, y)));
}
