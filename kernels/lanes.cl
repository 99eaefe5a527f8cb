/* The arithmetic that differs between devices. Filters use only these names, so each is written
 * once. The host defines LANES, the pixels that one operation covers, and one of:
 *
 *   VECTOR_LANES  CPUs: clang's vectors, as wide as a register
 *   PACKED_LANES  NVIDIA: two 16-bit samples a register, through inline PTX
 *   neither       standard OpenCL C
 */

#define INLINE static inline __attribute__((always_inline))
#define for_unrolled _Pragma("unroll") for
#define for_rolled _Pragma("unroll 1") for
#define GROUP_SIZE(across, down) __attribute__((reqd_work_group_size(across, down, 1)))
#define DIVIDE_UP(value, divisor) (((value) + (divisor)-1) / (divisor))
#define ROUND_UP(value, step) (DIVIDE_UP(value, step) * (step))
#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)

/* `pixels` are LANES BGRA pixels. A `run` is RUN neighbours in a row, the most that one
 * instruction loads; each four of them, or 128 bits, are a quad. */
#if VECTOR_LANES
#define RUN LANES
typedef PASTE(uint, LANES) pixels;
#else
#define RUN 4
typedef uint pixels;
#endif
typedef PASTE(uint, RUN) run;
#define WORD(vector, i) (((uint *)&(vector))[i])

#if VECTOR_LANES
typedef run stored_run __attribute__((aligned(4))); /* CPUs load a vector from any address */
#define RARE static __attribute__((noinline, cold))
#define LARGE static __attribute__((noinline)) /* PoCL compiles what is inlined three times */
#else
typedef run stored_run;
#define RARE INLINE
#define LARGE INLINE
#endif

/* ---- Ordering ----
 * `samples` hold one of the PARTS of `pixels`. In memory they take one `kept` for each pixel, and
 * are reached as `kept_samples`. samples_exchange() orders two of them; `turn` counts the calls,
 * for devices that can spread them over several units. */

#if VECTOR_LANES

#define PARTS 1
typedef uchar samples __attribute__((ext_vector_type(4 * LANES)));
typedef uint kept;
typedef samples kept_samples __attribute__((aligned(4)));
#define samples_of(value, part) __builtin_astype(value, samples)
#define pixels_of(value, part) __builtin_astype(value, pixels)
#define samples_min __builtin_elementwise_min
#define samples_max __builtin_elementwise_max

#elif PACKED_LANES

#define PARTS 2
typedef uint samples, kept, kept_samples;
#define samples_of(value, part) (((value) >> 8 * (part)) & 0x00ff00ff)
#define pixels_of(value, part) ((value) << 8 * (part))

/* A byte in 16 bits is also a subnormal half, in the same order and with exact sums. */
#if NVIDIA_GENERATION >= 9
#define PACKED_TYPE "u16x2"
#else
#define PACKED_TYPE "f16x2"
#endif

#define PTX_BINARY(name, instruction)                                                              \
    INLINE uint name(uint a, uint b)                                                               \
    {                                                                                              \
        uint result;                                                                               \
        __asm__(instruction : "=r"(result) : "r"(a), "r"(b));                                      \
        return result;                                                                             \
    }
PTX_BINARY(samples_min, "min." PACKED_TYPE " %0, %1, %2;")
PTX_BINARY(samples_max, "max." PACKED_TYPE " %0, %1, %2;")
PTX_BINARY(halves_add, "add.rn.f16x2 %0, %1, %2;")
PTX_BINARY(halves_subtract, "sub.rn.f16x2 %0, %1, %2;")
PTX_BINARY(halves_excess, "{.reg .b32 m; mov.b32 m, 0xbc00bc00; fma.rn.relu.f16x2 %0, %2, m, %1;}")

#else

#define PARTS 4
typedef uint samples;
typedef uchar kept, kept_samples;
#define samples_of(value, part) (((value) >> 8 * (part)) & 0xff)
#define pixels_of(value, part) ((value) << 8 * (part))
#define samples_min min
#define samples_max max

#endif

#ifndef HALF_TURNS
#define HALF_TURNS 0x0a
#define TURNS 5
#endif

INLINE void samples_exchange(samples a, samples b, samples *low, samples *high, int turn)
{
#if PACKED_LANES
    /* The unit for minimum and maximum takes only every other issue slot. Two exchanges in five
     * go to the idle half-precision unit, as three operations. */
    if (HALF_TURNS >> turn % TURNS & 1) {
        uint excess = halves_excess(a, b);
        *low = halves_subtract(a, excess);
        *high = halves_add(b, excess);
        return;
    }
#endif
    *low = samples_min(a, b);
    *high = samples_max(a, b);
}

/* ---- Weighted sums ----
 * Two steps whose weights each total 256, none above 255, taken two taps at a time.
 *
 * Down: rows_of() prepares the runs of two rows, and rows_weigh() adds them to 16-bit sums. Of
 * each quad, sums[0] gets the first two pixels and sums[1] the others, one word to a channel.
 * Across: neighbours_weigh() adds such words to the 32-bit totals of one pixel of each quad,
 * which start at TOTAL_START. run_of_totals() rounds the totals of a quad's four pixels. */

#if VECTOR_LANES && LANES == 16 && defined(__AVX512BW__)
#define X86(name) __builtin_ia32_##name##512
#define EACH_QUAD(indices) indices(0), indices(16), indices(32), indices(48)
#elif VECTOR_LANES && LANES == 8 && defined(__AVX2__)
#define X86(name) __builtin_ia32_##name##256
#define EACH_QUAD(indices) indices(0), indices(16)
#elif VECTOR_LANES && LANES == 4 && defined(__SSSE3__)
#define X86(name) __builtin_ia32_##name##128
#define EACH_QUAD(indices) indices(0)
#endif

#ifdef X86

typedef char x86_bytes __attribute__((vector_size(4 * LANES)));
typedef short x86_shorts __attribute__((vector_size(4 * LANES)));
typedef int x86_ints __attribute__((vector_size(4 * LANES)));
typedef struct {
    x86_bytes pairs[2];
} two_rows;

/* One factor of each product has to be signed, so samples are lowered by 128 throughout. */
#define TOTAL_START ((128 << 16) + 32768)
#define ROW_WEIGHTS(a, b) (((a) | (b) << 8) * 0x10001U)
#define NEIGHBOUR_WEIGHTS(a, b) ((a) | (b) << 16)

#define BOTH_ROWS(i) i, i + 4 * LANES
#define CHANNEL(i) BOTH_ROWS(i), BOTH_ROWS(i + 4)
#define FIRST_PAIR(i) CHANNEL(i), CHANNEL(i + 1), CHANNEL(i + 2), CHANNEL(i + 3)
#define SECOND_PAIR(i) FIRST_PAIR(i + 8)

INLINE two_rows rows_of(run upper, run lower)
{
    x86_bytes a = __builtin_astype(upper ^ 0x80808080, x86_bytes);
    x86_bytes b = __builtin_astype(lower ^ 0x80808080, x86_bytes);
    return (two_rows){{__builtin_shufflevector(a, b, EACH_QUAD(FIRST_PAIR)),
                       __builtin_shufflevector(a, b, EACH_QUAD(SECOND_PAIR))}};
}

INLINE void rows_weigh(run sums[2], two_rows rows, uint weights)
{
    x86_bytes factors = __builtin_astype((run)(weights), x86_bytes);
    for_unrolled (int i = 0; i < 2; i++) {
        x86_shorts products = X86(pmaddubsw)(factors, rows.pairs[i]);
        sums[i] = __builtin_astype(__builtin_astype(sums[i], x86_shorts) + products, run);
    }
}

INLINE run neighbours_weigh(run totals, run sums, uint weights)
{
    x86_ints products = X86(pmaddwd)(__builtin_astype(sums, x86_shorts),
                                     __builtin_astype((run)(weights), x86_shorts));
    return totals + __builtin_astype(products, run);
}

INLINE run run_of_totals(const run totals[4])
{
    x86_ints levels[4];
    for_unrolled (int i = 0; i < 4; i++)
        levels[i] = __builtin_astype(totals[i] >> 16, x86_ints);
    return __builtin_astype(
        X86(packuswb)(X86(packssdw)(levels[0], levels[1]), X86(packssdw)(levels[2], levels[3])),
        run);
}

#else

typedef struct {
    run upper[2], lower[2];
} two_rows;

#define TOTAL_START 32768
#define ROW_WEIGHTS(a, b) ((a) | (b) << 8)
#define NEIGHBOUR_WEIGHTS ROW_WEIGHTS

/* The first or second halves of two words, as one. */
INLINE uint halves_of(uint low, uint high, int second)
{
#if PACKED_LANES
    uint result;
    __asm__("prmt.b32 %0, %1, %2, %3;"
            : "=r"(result)
            : "r"(low), "r"(high), "r"(second ? 0x7632 : 0x5410));
    return result;
#else
    return second ? low >> 16 | (high & 0xffff0000) : (low & 0xffff) | high << 16;
#endif
}

INLINE run widen_pair(run value, int pair)
{
    run wide;
    for_unrolled (int i = 0; i < RUN; i++) {
        int first = (i & ~3) + 2 * pair;
        WORD(wide, i) =
            halves_of(WORD(value, first), WORD(value, first + 1), i & 2) >> 8 * (i & 1) &
            0x00ff00ff;
    }
    return wide;
}

INLINE two_rows rows_of(run upper, run lower)
{
    return (two_rows){{widen_pair(upper, 0), widen_pair(upper, 1)},
                      {widen_pair(lower, 0), widen_pair(lower, 1)}};
}

INLINE void rows_weigh(run sums[2], two_rows rows, uint weights)
{
    for_unrolled (int i = 0; i < 2; i++)
        sums[i] += rows.upper[i] * (weights & 0xff) + rows.lower[i] * (weights >> 8);
}

INLINE run neighbours_weigh(run totals, run sums, uint weights)
{
#if PACKED_LANES
    for_unrolled (int i = 0; i < RUN; i++)
        __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;"
                : "+r"(WORD(totals, i))
                : "r"(WORD(sums, i)), "r"(weights));
    return totals;
#else
    return totals + (sums & 0xffff) * (weights & 0xff) + (sums >> 16) * (weights >> 8);
#endif
}

INLINE run run_of_totals(const run totals[4])
{
    run result;
    for_unrolled (int i = 0; i < RUN; i++) {
        run pixel = totals[i & 3];
        int quad = i & ~3;
        WORD(result, i) = halves_of(WORD(pixel, quad), WORD(pixel, quad + 2), 1) |
                          halves_of(WORD(pixel, quad + 1), WORD(pixel, quad + 3), 1) << 8;
    }
    return result;
}

#endif

/* ---- Segments of histograms: 16 running totals ---- */

INLINE ushort16 widen_segment(uchar16 totals)
{
#if VECTOR_LANES
    return __builtin_convertvector(totals, ushort16);
#else
    return convert_ushort16(totals);
#endif
}

INLINE int count_at_most(ushort16 totals, ushort limit)
{
    short16 hits = totals <= limit;
#if VECTOR_LANES && defined(__AVX2__)
    typedef char bytes __attribute__((vector_size(32)));
    return __builtin_popcount(__builtin_ia32_pmovmskb256(__builtin_astype(hits, bytes))) / 2;
#else
    short8 eight = hits.lo + hits.hi;
    short4 four = eight.lo + eight.hi;
    return -(four.x + four.y + four.z + four.w);
#endif
}
