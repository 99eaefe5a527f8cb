/* Averages a disc of RADIUS, with weights that fall with distance in space and in colour. As in
 * OpenCV, the distance in colour is the sum of the three differences. `colour` and `space` turn
 * squared distances into exponents of 2. */

/* A GPU needs its neighbours' places at compile time. A CPU would spill a row written out. */
#if VECTOR_LANES
#define for_columns(across, reach) for_rolled (int across = -(reach); across <= (reach); across++)
#else
#define for_columns(across, reach)                                                                 \
    for_unrolled (int across = -RADIUS; across <= RADIUS; across++)                                \
        if (across >= -(reach) && across <= (reach))
#endif

/* By row from the middle, how far the disc reaches across. */
constant int reaches[] = {REACHES};

/* `falloffs` are the exponents for each distance along one axis. */
INLINE run smoothed(SOURCE source, int2 size, int x, int y, bool whole, float colour,
                    const float *falloffs)
{
    run centre = read_run(source, size, x, y, whole);
    floats total = 0, sums[3] = {0};
    for_rolled (int down = -RADIUS; down <= RADIUS; down++) {
        READ_NEIGHBOURS(row, source, size, x, y + down, whole);
        floats above = EXPONENT_ZERO + down * down * falloffs[RADIUS + 1];
        int reach = reaches[abs(down)];
        /* In one loop, a CPU would wait on each long chain of operations. */
        floats weights[2 * RADIUS + 1];
        for_columns (across, reach) {
            floats distance = floats_of(
                colour_distance(centre, neighbours_at(row, across, source, size, x, whole)));
            weights[RADIUS + across] =
                distance * distance * colour + (above + falloffs[RADIUS + across]);
        }
        for_columns (across, reach)
            weights[RADIUS + across] = power_of_two(weights[RADIUS + across]);
        for_columns (across, reach) {
            run other = neighbours_at(row, across, source, size, x, whole);
            total += weights[RADIUS + across];
            for_unrolled (int channel = 0; channel < 3; channel++)
                sums[channel] += weights[RADIUS + across] * channel_of(other, channel);
        }
    }
    run result = centre & ALPHA;
    for_unrolled (int channel = 0; channel < 3; channel++)
        result |= to_channel(sums[channel] * (1 / total), channel);
    return result;
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height,
                                              float colour, float space)
{
    int2 size = (int2)(width, height);
    float falloffs[2 * RADIUS + 1];
    for_unrolled (int i = -RADIUS; i <= RADIUS; i++)
        falloffs[RADIUS + i] = i * i * space * EXPONENT_UNIT;
    colour *= EXPONENT_UNIT;
    for_runs (x, y, size)
        write_run(target, size, x, y,
                  neighbours_are_whole(size, x)
                      ? smoothed(source, size, x, y, true, colour, falloffs)
                      : smoothed(source, size, x, y, false, colour, falloffs));
}
