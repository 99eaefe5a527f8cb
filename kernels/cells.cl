/* Planes of floats, of which a work-item takes LANES neighbouring cells at once. On a GPU that is
 * one, so that even small planes keep many items busy. */

#if VECTOR_LANES
typedef PASTE(float, LANES) cells;
typedef PASTE(int, LANES) places;
typedef PASTE(uchar, LANES) cell_bytes;
typedef cells stored_cells __attribute__((aligned(4)));
#define cells_of(whole) __builtin_convertvector(whole, cells)
#define places_of(value) __builtin_convertvector(value, places)
#define bytes_of(whole) __builtin_convertvector(whole, cell_bytes)
#define as_places PASTE(as_int, LANES)
#define as_pixels PASTE(as_uint, LANES)
#define as_cells PASTE(as_float, LANES)
#define LANE(vector, i) (vector)[i]
#else
typedef float cells;
typedef int places;
typedef uchar cell_bytes;
typedef cells stored_cells;
#define cells_of(whole) (float)(whole)
#define places_of(value) (int)(value)
#define bytes_of(whole) (uchar)(whole)
#define as_places as_int
#define as_pixels as_uint
#define as_cells as_float
#define LANE(vector, i) (vector)
#endif

#define CELLS_AT(space, place) (*(space stored_cells *)(place))
#define at_least(value, low) greater((cells)(value), (cells)(low))
#define at_most(value, high) lesser((cells)(value), (cells)(high))

/* Shares a row of `count` among the items of a work-group, which take `step` at once. */
#define for_items(i, count, step)                                                                  \
    for (int i = ITEM * (step); i < (count); i += GROUP_ITEMS * (step))

/* LANES pixels of a frame's row, and the channels of such pixels in levels. */
#if VECTOR_LANES
#define read_lanes(source, size, x, y) as_places(fetch_chunk(source, size, x, y))
#else
#define read_lanes(source, size, x, y) as_places(read_pixel(source, size, x, y))
#endif
#define levels_of(colours, channel) cells_of((colours) >> 8 * (channel)&0xff)

INLINE cells held_to(cells value, float low, float high)
{
    return at_most(at_least(value, low), high);
}

/* `first`, and the numbers after it. */
INLINE places places_from(int first)
{
    places result;
    for_unrolled (int i = 0; i < LANES; i++)
        LANE(result, i) = i;
    return result + first;
}

INLINE places places_within(places place, int length)
{
    return place < 0 ? (places)(0) : place >= length ? (places)(length - 1) : place;
}

INLINE cells gather(global const float *plane, places place)
{
    cells result;
    for_unrolled (int i = 0; i < LANES; i++)
        LANE(result, i) = plane[LANE(place, i)];
    return result;
}

/* The lanes of `from` with these numbers, of which only the low bits count. */
INLINE cells permuted(cells from, places lanes)
{
#if defined(X86) && LANES >= 8
    return X86(permvarsf)(from, lanes);
#else
    cells result;
    for_unrolled (int i = 0; i < LANES; i++)
        LANE(result, i) = LANE(from, LANE(lanes, i) & (LANES - 1));
    return result;
#endif
}

/* gather() for places that are less than LANES after the first one. */
INLINE cells gather_near(global const float *plane, places place)
{
    return permuted(CELLS_AT(global, plane + LANE(place, 0)), place - LANE(place, 0));
}

/* The cells at `place`, and at every second one after it. */
#if VECTOR_LANES
#define EVERY_SECOND(space, place)                                                                 \
    (cells)(CELLS_AT(space, place).even, CELLS_AT(space, (place) + LANES).even)
#else
#define EVERY_SECOND CELLS_AT
#endif

INLINE float total_of(cells value)
{
#if LANES == 16
    float4 quad = value.lo.lo + value.lo.hi + (value.hi.lo + value.hi.hi);
#elif LANES == 8
    float4 quad = value.lo + value.hi;
#elif LANES == 4
    float4 quad = value;
#else
    float4 quad = (float4)(value, 0, 0, 0);
#endif
    return quad.x + quad.z + (quad.y + quad.w);
}

/* Whether a comparison holds for any lane. PoCL's any() tests them one by one. */
INLINE bool any_lane(places holds)
{
#if defined(X86) && LANES == 16
    return __builtin_ia32_movmskps256(as_float8(holds.lo | holds.hi)) != 0;
#elif defined(X86) && LANES == 8
    return __builtin_ia32_movmskps256(as_float8(holds)) != 0;
#else
    int any = 0;
    for_unrolled (int i = 0; i < LANES; i++)
        any |= LANE(holds, i);
    return any != 0;
#endif
}

/* 1 / (1 + e^-x), within a millionth. PoCL's exp() is slow. */
INLINE cells logistic(cells x)
{
    cells power = held_to(x * -M_LOG2E_F, -60, 60), whole = power + 0x1.8p23f;
    cells rest = (power - (whole - 0x1.8p23f)) * M_LN2_F, series = 1;
    for_unrolled (int i = 6; i > 0; i--)
        series = 1 + series * rest * (1.0f / i);
    return 1 / (1 + as_cells(as_places(series) + (as_places(whole) << 23)));
}

INLINE cells blend(cells from, cells to, cells share)
{
    return from + (to - from) * share;
}

/* The natural logarithm of a positive number, within 0.004. A float's bits are nearly that. */
INLINE cells logarithm(cells value)
{
    cells fraction = cells_of(as_places(value) & 0x7fffff) * 0x1p-23f;
    return (cells_of(as_places(value) - as_int(1.0f)) * 0x1p-23f +
            0.346f * fraction * (1 - fraction)) *
           M_LN2_F;
}
