/* What unpack.cl and pack*.cl share: frames in the formats of cameras and files, a chunk at a time.
 *
 * The host defines FORMAT_ and the format's name, ROW_STEP, the rows that share their colour
 * samples, and ALL_FACTORS. */

typedef PASTE(uchar, CHUNK) bytes;
typedef PASTE(ushort, CHUNK) byte_pairs;

#if CHUNK == 16
#define HALF_CHUNK 8
#define EACH_TWICE s0011223344556677
#define EVENS_TWICE s0022446688aaccee
#define ODDS_TWICE s1133557799bbddff
#define PAIRS_SWAPPED s1032547698badcfe
#define PLACES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#elif CHUNK == 8
#define HALF_CHUNK 4
#define EACH_TWICE s00112233
#define EVENS_TWICE s00224466
#define ODDS_TWICE s11335577
#define PAIRS_SWAPPED s10325476
#define PLACES 0, 1, 2, 3, 4, 5, 6, 7
#else
#define HALF_CHUNK 2
#define EACH_TWICE s0011
#define EVENS_TWICE s0022
#define ODDS_TWICE s1133
#define PAIRS_SWAPPED s1032
#define PLACES 0, 1, 2, 3
#endif
typedef PASTE(uchar, HALF_CHUNK) half_bytes;

/* PoCL's conversion functions take wide vectors apart. */
#if VECTOR_LANES
#define CONVERTED(value, type, name) __builtin_convertvector(value, name)
#define MOVED_AS(type) __attribute__((aligned(1))) type
#else
#define CONVERTED(value, type, name) PASTE(convert_, PASTE(type, CHUNK))(value)
#define MOVED_AS(type) type
#endif
#define to_chunk(value) CONVERTED(value, uint, chunk)
#define to_bytes(value) CONVERTED(value, uchar, bytes)
#define to_byte_pairs(value) CONVERTED(value, ushort, byte_pairs)

/* Weights are in 32768ths. The first word has those of blue and red, and the second that of green.
 */
typedef struct {
    uint2 u_and_v_weights[2];
    uint luma_weights[2], luma_start;
    float red, blue;                                                         /* make gray */
    float luma_gain, blue_by_u, green_by_u, green_by_v, red_by_v, starts[3]; /* undo all that */
} raw_factors;

constant raw_factors all_factors[] = {ALL_FACTORS};
#define factors_of(encoding) (all_factors + (encoding))

/* A chunk's bytes in one plane: where they start, and how many the row has from there on. It is no
 * struct, because Mesa 25.0 miscompiles its copies, and I420 and NV12 then come out wrong. */
typedef int2 place;
#define START(at) (at).s0
#define BYTES_LEFT(at) (at).s1

/* `whole` promises enough room, and on GPUs a start that is a multiple of the type's size. */
#define DEFINE_MOVES(type)                                                                         \
    typedef MOVED_AS(type) moved_##type;                                                           \
    INLINE type load_##type(global const uchar *raw, place at, bool whole)                         \
    {                                                                                              \
        if (whole)                                                                                 \
            return *(global const moved_##type *)(raw + START(at));                                \
        type value;                                                                                \
        for_unrolled (int i = 0; i < (int)sizeof value; i++)                                       \
            ((uchar *)&value)[i] = raw[START(at) + min(i, BYTES_LEFT(at) - 1)];                    \
        return value;                                                                              \
    }                                                                                              \
    INLINE void store_##type(global uchar *raw, place at, bool whole, type value)                  \
    {                                                                                              \
        if (whole) {                                                                               \
            *(global moved_##type *)(raw + START(at)) = value;                                     \
            return;                                                                                \
        }                                                                                          \
        for_unrolled (int i = 0; i < (int)sizeof value; i++)                                       \
            if (i < BYTES_LEFT(at))                                                                \
                raw[START(at) + i] = ((uchar *)&value)[i];                                         \
    }
DEFINE_MOVES(bytes)
DEFINE_MOVES(half_bytes)
DEFINE_MOVES(byte_pairs)
DEFINE_MOVES(uchar4)

#if defined(FORMAT_bgr) || defined(FORMAT_rgb)
#define TRIPLES 1
#define PIXEL_BYTES 3
#elif defined(FORMAT_yuyv) || defined(FORMAT_uyvy)
#define INTERLEAVED 1
#define PIXEL_BYTES 2
#else
#define PIXEL_BYTES 1
#endif

#ifdef FORMAT_uyvy
#define LUMA_SHIFT 8
#else
#define LUMA_SHIFT 0
#endif

#if defined(FORMAT_i420) || defined(FORMAT_yv12) || defined(FORMAT_i422)
#define HALF_PLANES 1
#endif

#if defined(FORMAT_nv21) || defined(FORMAT_yv12)
#define V_FIRST 1
#else
#define V_FIRST 0
#endif

/* Plane 0 has the brightness or whole pixels. The others have colour. */
INLINE place place_of(int2 size, int plane, int x, int y)
{
#if INTERLEAVED
    int row = ROUND_UP(size.x, 2) * PIXEL_BYTES;
#else
    int row = size.x * PIXEL_BYTES;
#endif
    if (plane == 0)
        return (place)(y * row + x * PIXEL_BYTES, row - x * PIXEL_BYTES);
#if HALF_PLANES
    row = DIVIDE_UP(size.x, 2);
    x >>= 1;
#elif defined(FORMAT_nv12) || defined(FORMAT_nv21)
    row = ROUND_UP(size.x, 2);
#endif
    int rows_before = (plane - 1) * DIVIDE_UP(size.y, ROW_STEP) + (uint)y / ROW_STEP;
    return (place)(size.x * size.y + rows_before * row + x, row - x);
}

INLINE place place_after(place at, int count)
{
    return (place)(START(at) + count, BYTES_LEFT(at) - count);
}
