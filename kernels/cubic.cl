/* What the kernels share that interpolate between pixels, with Keys's cubic of slope -0.75.
 * src/filter/kinds/pixel_map.h explains their maps. */

#define MAP_ARGUMENTS                                                                              \
    int width, int height, int source_width, int first, int last, float start_x, float start_y,    \
        float across_x, float across_y, float down_x, float down_y
#define UNPACK_PLACE(word) (int2)((word)&0xffff, (word) >> 16)
#define MAP_OF_ARGUMENTS                                                                           \
    {                                                                                              \
        (float2)(start_x, start_y), (float2)(across_x, across_y), (float2)(down_x, down_y),        \
            UNPACK_PLACE(first), UNPACK_PLACE(last), source_width                                  \
    }

typedef struct {
    float2 start, across, down;
    int2 first, last; /* the corners of the part of the source that may be seen */
    int source_width;
} pixel_map;

INLINE float2 map_place(const pixel_map *map, int x, int y)
{
    return map->start + map->across * (float)x + map->down * (float)y;
}

INLINE uint read_visible(SOURCE source, const pixel_map *map, int x, int y)
{
    return load_pixel(source, (int2)(map->source_width, 0), min(max(x, map->first.x), map->last.x),
                      min(max(y, map->first.y), map->last.y));
}

/* A number for each of the LANES. */
#if VECTOR_LANES
typedef floats lane_floats;
#define bits_of as_chunk
#else
typedef float lane_floats;
#define bits_of as_uint
#endif

/* Adding this rounds a number, and leaves it in the low bits of the float. */
#define ROUNDER 0x1.8p23f

/* The pixel before a place. At a pixel's very middle, it is that one or the one before. */
INLINE lane_floats pixel_before(lane_floats place)
{
    return (place - 0.5f + ROUNDER) - ROUNDER;
}

/* The weights of the first one, two and three of four taps together, for a place that is `part` of
 * the way from the second to the third. Rounding these sums keeps the total of the weights. */
INLINE void running_weights(lane_floats part, float unit, lane_floats sums[3])
{
    lane_floats dip = (part * part - part) * (0.75f * unit), last = dip * part;
    sums[0] = dip - last;
    sums[1] = ((0.5f * unit * part - 0.75f * unit) * part - 0.75f * unit) * part + unit;
    sums[2] = unit - last;
}

/* Along rows, the weights are signed bytes. They are out of -128, since a byte cannot hold 128. */
#define ROW_UNIT (-128)

INLINE pixels row_weights(lane_floats part)
{
    lane_floats sums[3];
    running_weights(part, ROW_UNIT, sums);
    pixels a = bits_of(sums[0] + ROUNDER), b = bits_of(sums[1] + ROUNDER),
           c = bits_of(sums[2] + ROUNDER);
    return (a & 0xff) | (b - a & 0xff) << 8 | (c - b & 0xff) << 16 | ((uint)ROW_UNIT - c) << 24;
}
