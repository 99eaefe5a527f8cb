/* A chunk's channels as floats, in levels from 0 to 255. */

typedef PASTE(float, CHUNK) floats;
typedef PASTE(int, CHUNK) integers;
#define as_floats PASTE(as_float, CHUNK)
#define as_chunk PASTE(as_uint, CHUNK)
#define as_integers PASTE(as_int, CHUNK)

#define ALPHA 0xff000000U

/* PoCL's fmin() and fmax() take three instructions, for the sake of NaNs. */
#if VECTOR_LANES
#define lesser(a, b) ((a) < (b) ? (a) : (b))
#define greater(a, b) ((a) > (b) ? (a) : (b))
#else
#define lesser fmin
#define greater fmax
#endif

INLINE floats kept_between(floats value, float low, float high)
{
    value = greater(value, (floats)(low));
    return lesser(value, (floats)(high));
}

/* For numbers below 2^23, where a float's low bits are a whole number. GPUs convert slowly. */
INLINE floats floats_of(chunk whole)
{
#if VECTOR_LANES
    return __builtin_convertvector(as_integers(whole), floats);
#else
    return as_floats(whole | as_uint(0x1p23f)) - 0x1p23f;
#endif
}

INLINE floats channel_of(chunk value, int channel)
{
#if PACKED_LANES
    for_unrolled (int i = 0; i < CHUNK; i++)
        __asm__("prmt.b32 %0, %0, 0x4b000000, %1;" : "+r"(WORD(value, i)) : "r"(0x7440 + channel));
    return as_floats(value) - 0x1p23f;
#else
    return floats_of(value >> 8 * channel & 0xff);
#endif
}

/* For numbers up to 2^22 either side of zero. */
INLINE integers nearest_of(floats value)
{
#if defined(X86) && LANES == 16
    return __builtin_ia32_cvtps2dq512_mask(value, (integers)(0), 0xffff, 4); /* rounds as usual */
#elif defined(X86) && LANES == 8
    return __builtin_ia32_cvtps2dq256(value);
#else
    return as_integers(value + 0x1.8p23f) - as_int(0x1.8p23f);
#endif
}

/* Rounds to the nearest level, and puts that in the channel's place. */
INLINE chunk to_channel(floats levels, int channel)
{
#if VECTOR_LANES
    integers kept = greater(nearest_of(levels), (integers)(0));
    return as_chunk(lesser(kept, (integers)(255))) << 8 * channel;
#else
    floats kept = greater(levels, (floats)(0));
    return (as_chunk(lesser(kept, (floats)(255)) + 0x1p23f) & 0xff) << 8 * channel;
#endif
}

/* The same for three channels, with no alpha. */
INLINE chunk to_colour(floats blue, floats green, floats red)
{
#ifdef X86
#define PIXEL_OF_PLANES(i) i, i + 4, i + 8, i + 12
#define QUAD_OF_PLANES(i)                                                                          \
    PIXEL_OF_PLANES(i), PIXEL_OF_PLANES(i + 1), PIXEL_OF_PLANES(i + 2), PIXEL_OF_PLANES(i + 3)
    chunk_bytes planes = X86(packuswb)(
        X86(packssdw)(AS(chunk_ints, nearest_of(blue)), AS(chunk_ints, nearest_of(green))),
        X86(packssdw)(AS(chunk_ints, nearest_of(red)), AS(chunk_ints, (chunk)(0))));
    return AS(chunk, __builtin_shufflevector(planes, planes, EACH_QUAD(QUAD_OF_PLANES)));
#else
    return to_channel(blue, 0) | to_channel(green, 1) | to_channel(red, 2);
#endif
}

/* 2 to a power of at most 0, within 0.8%. It is given as EXPONENT_ZERO plus so many EXPONENT_UNITs,
 * which callers can work into their own factors. */
#define EXPONENT_UNIT (VECTOR_LANES ? 0x1p23f : 1)
#define EXPONENT_ZERO (VECTOR_LANES ? 125.9461f * 0x1p23f : 0)

INLINE floats power_of_two(floats exponent)
{
#if VECTOR_LANES
    /* As an integer, a float is nearly its own logarithm. Half an octave on, it errs the other way,
     * and EXPONENT_ZERO takes out the factor that adding the two brings. */
    chunk rough =
        as_chunk(__builtin_convertvector(greater(exponent, (floats)(64 * 0x1p23f)), integers));
    return as_floats(rough) + as_floats(rough + (1 << 22)) * M_SQRT1_2_F;
#elif PACKED_LANES
    /* native_exp2() takes four instructions, for the sake of subnormals. */
    for_unrolled (int i = 0; i < CHUNK; i++)
        __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(((float *)&exponent)[i]));
    return exponent;
#else
    return native_exp2(exponent);
#endif
}

/* The differences in blue, green and red, added up. */
INLINE floats colour_distance(chunk a, chunk b)
{
#if VECTOR_LANES
    typedef uchar all_channels __attribute__((ext_vector_type(4 * LANES)));
    all_channels first = AS(all_channels, a), second = AS(all_channels, b);
    chunk gaps = AS(chunk, greater(first, second) - lesser(first, second));
#ifdef X86
    chunk_shorts pairs = X86(pmaddubsw)(AS(chunk_bytes, gaps), AS(chunk_bytes, (chunk)(0x010101)));
    return floats_of(AS(chunk, X86(pmaddwd)(pairs, AS(chunk_shorts, (chunk)(0x10001)))));
#else
    return floats_of((gaps & 0xff) + (gaps >> 8 & 0xff) + (gaps >> 16 & 0xff));
#endif
#else
    for_unrolled (int i = 0; i < CHUNK; i++) {
#if PACKED_LANES
        __asm__("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;"
                : "=r"(WORD(a, i))
                : "r"(WORD(a, i) & ~ALPHA), "r"(WORD(b, i) & ~ALPHA), "r"(as_uint(0x1p23f)));
#else
        uchar4 gaps = abs_diff(as_uchar4(WORD(a, i)), as_uchar4(WORD(b, i)));
        WORD(a, i) = as_uint(0x1p23f) + gaps.x + gaps.y + gaps.z;
#endif
    }
    return as_floats(a) - 0x1p23f;
#endif
}
