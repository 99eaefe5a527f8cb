/* Putting samples in order, for medians.
 *
 * `samples` hold one of the PARTS of `pixels`. In memory they take one `kept` for each pixel, and
 * are reached as `kept_samples`. EXCHANGE() declares two of them in order; devices that
 * have two ways to do so take the one that `turn`, 0 or 1, names. */

#if VECTOR_LANES

#define PARTS 1
typedef uchar samples __attribute__((ext_vector_type(4 * LANES)));
typedef uint kept;
typedef samples kept_samples __attribute__((aligned(4)));
#define samples_of(value, part) __builtin_astype(value, samples)
#define pixels_of(value, part) __builtin_astype(value, pixels)
#if __has_builtin(__builtin_elementwise_min) /* compiles a quarter faster */
#define samples_min __builtin_elementwise_min
#define samples_max __builtin_elementwise_max
#else
#define samples_min(a, b) ((a) < (b) ? (a) : (b))
#define samples_max(a, b) ((a) < (b) ? (b) : (a))
#endif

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

/* The steps of a network are macros, since thousands of calls would take seconds to inline. */
#define LOWER(name, a, b) samples name = samples_min(a, b);
#define HIGHER(name, a, b) samples name = samples_max(a, b);
#define EXCHANGE(low, high, a, b, turn) PASTE(EXCHANGE_, turn)(low, high, a, b)
#define EXCHANGE_0(low, high, a, b) samples low = samples_min(a, b), high = samples_max(a, b);
#if VECTOR_LANES && LANES == 16
/* Intel's cores have one unit for minima this wide, and another for the three-way XOR. */
#define EXCHANGE_1(low, high, a, b) samples low = samples_min(a, b), high = a ^ b ^ low;
#elif PACKED_LANES
/* The unit for minimum and maximum takes only every other issue slot, so the idle half-precision
 * unit does some exchanges, as three operations. */
#define EXCHANGE_1(low, high, a, b)                                                                \
    samples low##_gap = halves_excess(a, b);                                                       \
    samples low = halves_subtract(a, low##_gap), high = halves_add(b, low##_gap);
#else
#define EXCHANGE_1 EXCHANGE_0
#endif
