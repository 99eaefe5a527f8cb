/* Averages a disc of RADIUS, with weights that fall with distance in space and in colour. As in
 * OpenCV, the distance in colour is the sum of the three differences. `colour` and `space` turn
 * squared distances into exponents of 2. */

/* Small windows are written out, so that the corners beyond the disc vanish. */
#if RADIUS <= 4
#define for_rows for_unrolled
#else
#define for_rows for_rolled
#endif

INLINE run smoothed(SOURCE source, int2 size, int x, int y, bool whole, float colour, float space)
{
    run centre = read_run(source, size, x, y, whole);
    floats total = 1,
           sums[3] = {channel_of(centre, 0), channel_of(centre, 1), channel_of(centre, 2)};
    for_rows(int down = -RADIUS; down <= RADIUS; down++)
    {
        READ_NEIGHBOURS(row, source, size, x, y + down, whole);
        for_unrolled (int across = -RADIUS; across <= RADIUS; across++) {
            int reach = across * across + down * down;
            if (reach == 0 || reach > RADIUS * RADIUS)
                continue;
            run other = neighbours_at(row, across, source, size, x, whole);
            floats distance = floats_of(colour_distance(centre, other));
            floats weight = power_of_two(distance * distance, colour, reach * space);
            total += weight;
            for_unrolled (int channel = 0; channel < 3; channel++)
                sums[channel] += weight * channel_of(other, channel);
        }
    }
    run result = centre & ALPHA;
    for_unrolled (int channel = 0; channel < 3; channel++)
        result |= to_channel(sums[channel] * (1 / total), channel);
    return result;
}

LARGE run smoothed_inside(SOURCE source, int2 size, int x, int y, float colour, float space)
{
    return smoothed(source, size, x, y, true, colour, space);
}

RARE run smoothed_at_edge(SOURCE source, int2 size, int x, int y, float colour, float space)
{
    return smoothed(source, size, x, y, false, colour, space);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height,
                                              float colour, float space)
{
    int2 size = (int2)(width, height);
    for_runs(x, y, size) write_run(target, size, x, y,
                                   neighbours_are_whole(size, x)
                                       ? smoothed_inside(source, size, x, y, colour, space)
                                       : smoothed_at_edge(source, size, x, y, colour, space));
}
