/* The jobs on floats, which lie in frames as pixels do. The host defines FUNCTION, SINE_STEPS and
 * a work-group's block. */

typedef PASTE(float, CHUNK) floats;

INLINE floats square_root(floats first, floats second)
{
    return sqrt(first);
}

INLINE floats addition(floats first, floats second)
{
    return first + second;
}

INLINE floats sines(floats first, floats second)
{
    floats sum = 0.0f;
    for_rolled (int step = 1; step <= SINE_STEPS; step++)
        sum += sin(first * (float)step) * cos(first + (float)step);
    return sum;
}

INLINE floats read_floats(SOURCE source, int2 size, int x, int y)
{
    return PASTE(as_float, CHUNK)(read_chunk(source, size, x, y, chunk_is_whole(size, x)));
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE first, SOURCE second, TARGET target, int width,
                                              int height)
{
    int2 size = (int2)(width, height);
    int top = get_group_id(1) * TILE_HEIGHT;
    int right = min(BLOCK_LEFT + BLOCK_WIDTH, width);
    for_rolled (int y = top; y < min(top + TILE_HEIGHT, height); y++) {
        int x = BLOCK_LEFT + ITEM * CHUNK;
        for_rolled (; x < right; x += GROUP_ITEMS * CHUNK) {
            floats result = FUNCTION(read_floats(first, size, x, y),
                                     INPUTS > 1 ? read_floats(second, size, x, y) : (floats)0);
            write_chunk(target, size, x, y, PASTE(as_uint, CHUNK)(result));
        }
    }
}
