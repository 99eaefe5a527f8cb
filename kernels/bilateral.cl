/* Averages a disc of RADIUS, with weights that fall with distance in space and in colour. As in
 * OpenCV, the distance in colour is the sum of the three differences. `colour` and `space` turn
 * squared distances into exponents of 2. A GENERAL program takes any `radius` up to RADIUS. */

/* NVIDIA's path needs its neighbours' places at compile time, and shares their conversions only if
 * nothing branches, so it takes whole rows and gives no weight to what lies beyond the disc. Other
 * devices would spill a row written out. */
#if !PACKED_LANES || RADIUS <= 4
#define IS_LEFT_OUT(across, first, last) false
#else
#define IS_LEFT_OUT(across, first, last) (across < (first) || across > (last))
#endif
#if !PACKED_LANES
#define for_columns(across, first, last)                                                           \
    for_rolled (int across = (first); across <= (last); across++)
#else
#define for_columns(across, first, last)                                                           \
    for_unrolled (int across = -RADIUS; across <= RADIUS; across++)                                \
        if (GENERAL ? abs(across) <= (last) : RADIUS > 4 || (across >= (first) && across <= (last)))
#endif
#if RADIUS <= 4 && (VECTOR_LANES || PACKED_LANES)
#define for_rows for_unrolled
#else
#define for_rows for_rolled
#endif

/* Looking a falloff up by a variable would take a GPU's table out of its registers. */
#if VECTOR_LANES || PACKED_LANES
#define FALLOFF(across) falloffs[RADIUS + (across)]
#else
#define FALLOFF(across) ((across) * (across)*falloffs[RADIUS + 1])
#endif

/* By row from the middle, how far the disc reaches across. */
constant int reaches[] = {REACHES};

/* Taps are taken in opposite pairs, which are equally far away. `falloffs` are the exponents for
 * each distance along one axis. */
INLINE chunk smoothed(AROUND, int2 size, int x, int y, bool whole, float colour,
                      const float *falloffs, int radius)
{
    READ_NEIGHBOURS(middle, size, x, y, whole);
    chunk centre = neighbours_at(middle, 0);
    floats total = 1,
           sums[3] = {channel_of(centre, 0), channel_of(centre, 1), channel_of(centre, 2)};
    for_rows (int down = 0; down <= radius; down++) {
        READ_NEIGHBOURS(below, size, x, y + down, whole);
        READ_NEIGHBOURS(above, size, x, y - down, whole);
        float start = EXPONENT_ZERO + down * down * falloffs[RADIUS + 1];
        int last = GENERAL ? (int)sqrt(radius * radius - down * down + 0.5f) : reaches[down];
        int first = down ? -last : 1;
        for_columns (across, first, last) {
            float offset = IS_LEFT_OUT(across, first, last) ? -1e9f : start + FALLOFF(across);
            floats weights[2] = {neighbours_distance(below, across, middle),
                                 neighbours_distance(above, -across, middle)};
            for_unrolled (int i = 0; i < 2; i++)
                weights[i] = weights[i] * weights[i] * colour + offset;
            for_unrolled (int i = 0; i < 2; i++)
                weights[i] = power_of_two(weights[i]);
            total += weights[0] + weights[1];
            for_unrolled (int i = 0; i < 3; i++) {
                sums[i] += weights[0] * neighbours_channel(below, across, i);
                sums[i] += weights[1] * neighbours_channel(above, -across, i);
            }
        }
    }
    floats share = 1 / total;
    return to_colour(sums[0] * share, sums[1] * share, sums[2] * share) | (centre & ALPHA);
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, int width, int height,
                                              float colour, float space, int given_radius)
{
    const int radius = GENERAL ? given_radius : RADIUS;
    int2 size = (int2)(width, height);
    float falloffs[2 * RADIUS + 1];
    for_unrolled (int i = -RADIUS; i <= RADIUS; i++)
        falloffs[RADIUS + i] = i * i * space * EXPONENT_UNIT;
    colour *= EXPONENT_UNIT;
    SURROUNDINGS(source, size, radius);
    for_centres (x, y, size)
        write_centre(target, size, x, y,
                     neighbours_are_whole(size, x)
                         ? smoothed(around, size, x, y, true, colour, falloffs, radius)
                         : smoothed(around, size, x, y, false, colour, falloffs, radius));
}
