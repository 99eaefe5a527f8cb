/* The kernel for a per-pixel function that the host has widened to CAMFILTER_LANES neighbours, and
 * what the widened code calls. That follows as CAMFILTER_WIDE. */

#define CAMFILTER_PASTE(a, b) a##b
#define CAMFILTER_JOIN(a, b) CAMFILTER_PASTE(a, b)
#define CAMFILTER_VECTOR(type) CAMFILTER_JOIN(type, CAMFILTER_LANES)
#define CAMFILTER_TO(type, vector) __builtin_convertvector(vector, CAMFILTER_VECTOR(type))
#define CAMFILTER_FOR_LANES for (int lane = 0; lane < CAMFILTER_LANES; lane++)
#define CAMFILTER_PICK(type, mask, yes, no) (CAMFILTER_TO(type, mask) ? (yes) : (no))
#define CAMFILTER_LEAVE(left, mask) (left |= on & (mask), on &= ~(mask))

typedef CAMFILTER_VECTOR(int) camfilter_ints;
typedef CAMFILTER_VECTOR(float) camfilter_floats;
typedef camfilter_ints camfilter_stored_ints __attribute__((aligned(4), may_alias));
typedef CAMFILTER_VECTOR(uchar) camfilter_stored_bytes __attribute__((aligned(1), may_alias));

#if CAMFILTER_LANES == 16
#define CAMFILTER_LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#elif CAMFILTER_LANES == 8
#define CAMFILTER_LANE_NUMBERS (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define CAMFILTER_LANE_NUMBERS (int4)(0, 1, 2, 3)
#endif

/* Lanes that are off are worked out too, so no divisor and no index may make them trap. */
#define CAMFILTER_DIVISOR(value) ((value) == 0 ? 1 : (value))
#define CAMFILTER_ELEMENT(type, table, length, index) (table)[CAMFILTER_WITHIN(index, length)]
#define CAMFILTER_ELEMENTS(type, table, length, indices)                                           \
    ({                                                                                             \
        camfilter_ints kept = CAMFILTER_WITHIN(indices, length);                                   \
        CAMFILTER_VECTOR(type) found;                                                              \
        CAMFILTER_FOR_LANES found[lane] = (table)[kept[lane]];                                     \
        found;                                                                                     \
    })

CAMFILTER_INLINE bool camfilter_any(camfilter_ints mask)
{
#if __has_builtin(__builtin_reduce_or)
    return __builtin_reduce_or(mask) < 0;
#else
    return any(mask);
#endif
}

CAMFILTER_INLINE bool camfilter_fits(PICTURE source, int x)
{
    return __builtin_expect(x >= 0 && x <= source.camfilter_width - CAMFILTER_LANES, true);
}

CAMFILTER_INLINE camfilter_ints camfilter_pixels_anywhere(CAMFILTER_TAKES PICTURE source,
                                                          camfilter_ints x, camfilter_ints y)
{
    int2 size = get_size(source);
    camfilter_ints places = CAMFILTER_WITHIN(y, size.y) * size.x + CAMFILTER_WITHIN(x, size.x),
                   found;
    CAMFILTER_FOR_LANES found[lane] = source.camfilter_pixels[(uint)places[lane]];
    return found;
}

CAMFILTER_INLINE camfilter_ints camfilter_pixels_in_a_row(CAMFILTER_TAKES PICTURE source, int x,
                                                          int y)
{
    int2 size = get_size(source);
    global const uint *row = source.camfilter_pixels + CAMFILTER_WITHIN(y, size.y) * size.x;
    if (camfilter_fits(source, x))
        return *(global const camfilter_stored_ints *)(row + x);
    /* This is rare, so it is kept short. A call would have registers saved on the usual way too. */
    uint found[CAMFILTER_LANES];
#pragma clang loop unroll(disable) vectorize(disable)
    CAMFILTER_FOR_LANES found[lane] = row[CAMFILTER_WITHIN(x + lane, size.x)];
    return *(const camfilter_stored_ints *)found;
}

CAMFILTER_INLINE camfilter_floats camfilter_channel(camfilter_ints pixels, int channel)
{
    return CAMFILTER_TO(float, pixels >> 8 * channel & 0xff) * (1.0f / 255);
}

#if CAMFILTER_READS_MASK

CAMFILTER_INLINE camfilter_floats camfilter_mask_anywhere(CAMFILTER_TAKES PICTURE source,
                                                          camfilter_ints x, camfilter_ints y)
{
    camfilter_floats found;
    CAMFILTER_FOR_LANES found[lane] = get_mask(source, x[lane], y[lane]);
    return found;
}

CAMFILTER_INLINE camfilter_floats camfilter_mask_in_a_row(CAMFILTER_TAKES PICTURE source, int x,
                                                          int y)
{
    if (!camfilter_fits(source, x))
        return camfilter_mask_anywhere(CAMFILTER_PASSES source, x + CAMFILTER_LANE_NUMBERS, y);
    global const uchar *row = camfilter_mask_row(camfilter_mask, get_size(source), y);
    return CAMFILTER_TO(float, *(global const camfilter_stored_bytes *)(row + x)) * (1.0f / 255);
}

#endif

CAMFILTER_INLINE camfilter_ints camfilter_wide_levels(camfilter_floats colour)
{
    return __builtin_astype(CAMFILTER_ROUNDED(colour), camfilter_ints) & 0xff;
}

CAMFILTER_INLINE camfilter_ints camfilter_colours(camfilter_floats red, camfilter_floats green,
                                                  camfilter_floats blue)
{
    return camfilter_wide_levels(red) << 16 | camfilter_wide_levels(green) << 8 |
           camfilter_wide_levels(blue);
}

#define CAMFILTER_WIDE                                                                             \
    CAMFILTER_INLINE camfilter_ints camfilter_wide(CAMFILTER_TAKES PICTURE source, int x, int y,   \
                                                   camfilter_ints on)
CAMFILTER_WIDE;

CAMFILTER_KERNEL camfilter_pixels(global const uint *restrict source, global uint *restrict target,
                                  CAMFILTER_TAKES int width, int height)
{
    PICTURE picture = {source, width, height};
    int y = get_global_id(1);
    for (int x = 0; x < width; x += CAMFILTER_LANES) {
        camfilter_ints made =
            camfilter_wide(CAMFILTER_PASSES picture, x, y, x + CAMFILTER_LANE_NUMBERS < width);
        made |= camfilter_pixels_in_a_row(CAMFILTER_PASSES picture, x, y) & (int)0xff000000;
        if (camfilter_fits(picture, x))
            *(global camfilter_stored_ints *)(target + y * width + x) = made;
        else
            for (int lane = 0; lane < width - x; lane++)
                target[y * width + x + lane] = made[lane];
    }
}
