/* What differs between devices is in this file and in lanes_*.cl. Filters use only their names, so
 * each is written once. The host defines LANES, the pixels that one operation covers, and one of:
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

/* `pixels` are LANES BGRA pixels. A `chunk` is CHUNK neighbours in a row, the most that one
 * instruction loads; each four of them, or 128 bits, are a quad. */
#if VECTOR_LANES
#define CHUNK LANES
typedef PASTE(uint, LANES) pixels;
#else
#define CHUNK 4
typedef uint pixels;
#endif
typedef PASTE(uint, CHUNK) chunk;
#define WORD(vector, i) (((uint *)&(vector))[i])

#if VECTOR_LANES
typedef chunk stored_chunk __attribute__((aligned(4))); /* CPUs load a vector from any address */
#define RARE static __attribute__((noinline, cold))
/* PoCL compiles what is inlined three times. Without the width, a function that takes no vector
 * has its 512-bit operations split in two. */
#define LARGE static __attribute__((noinline, min_vector_width(32 * LANES)))
#else
typedef chunk stored_chunk;
#define RARE INLINE
#define LARGE INLINE
#endif

/* A chunk in other units, and a byte shuffle's indices for each of its quads. */
#if VECTOR_LANES
typedef char chunk_bytes __attribute__((vector_size(4 * LANES)));
typedef short chunk_shorts __attribute__((vector_size(4 * LANES)));
typedef int chunk_ints __attribute__((vector_size(4 * LANES)));
#define AS(type, value) __builtin_astype(value, type)

#if LANES == 16
#define EACH_QUAD(indices) indices(0), indices(16), indices(32), indices(48)
#elif LANES == 8
#define EACH_QUAD(indices) indices(0), indices(16)
#else
#define EACH_QUAD(indices) indices(0)
#endif
#endif

/* For x86's multiply-adds and byte shuffles, which the compiler does not find by itself. */
#if LANES == 16 && defined(__AVX512BW__)
#define X86(name) __builtin_ia32_##name##512
#elif LANES == 8 && defined(__AVX2__)
#define X86(name) __builtin_ia32_##name##256
#elif LANES == 4 && defined(__SSSE3__)
#define X86(name) __builtin_ia32_##name##128
#endif

#if CHUNK == 16
#define REVERSED(value) (value).sfedcba9876543210
#define CHUNK_OF_QUADS(quad) (chunk)(quad(0), quad(1), quad(2), quad(3))
#elif CHUNK == 8
#define REVERSED(value) (value).s76543210
#define CHUNK_OF_QUADS(quad) (chunk)(quad(0), quad(1))
#else
#define REVERSED(value) (value).s3210
#define CHUNK_OF_QUADS(quad) quad(0)
#endif

/* For PACKED_LANES: a function of two words that is one instruction. */
#define PTX_BINARY(name, instruction)                                                              \
    INLINE uint name(uint a, uint b)                                                               \
    {                                                                                              \
        uint result;                                                                               \
        __asm__(instruction : "=r"(result) : "r"(a), "r"(b));                                      \
        return result;                                                                             \
    }
