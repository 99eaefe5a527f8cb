/* Arithmetic on signed words as pairs of signed 16-bit halves, of which a CPU takes twice as many
 * at once as it does floats. All arguments have one type: `integers`, or on a GPU also `int`. */

#define low_half(words) ((words) << 16 >> 16)
#define high_half(words) ((words) >> 16)
#define join_halves(low, high) ((low)&0xffff | (high) << 16)

/* weigh_halves() adds up the products of each word's halves. scale_halves() keeps them apart, and
 * divides them by 32768 with rounding. weigh_bytes() takes unsigned bytes and signed ones, and adds
 * up their products in each half. */
#ifdef X86
#define ON_HALVES(name, type, a, b) AS(integers, X86(name)(AS(type, a), AS(type, b)))
#define weigh_halves(words, weights) ON_HALVES(pmaddwd, chunk_shorts, words, weights)
#define scale_halves(words, shares) ON_HALVES(pmulhrsw, chunk_shorts, words, shares)
#define weigh_bytes(words, weights) ON_HALVES(pmaddubsw, chunk_bytes, words, weights)
#else
#define weigh_halves(words, weights)                                                               \
    (low_half(words) * low_half(weights) + high_half(words) * high_half(weights))
#define scale_halves(words, shares)                                                                \
    join_halves(low_half(words) * low_half(shares) + 16384 >> 15,                                  \
                high_half(words) * high_half(shares) + 16384 >> 15)
#define weigh_byte(words, weights, i) (((words) >> 8 * i & 0xff) * ((weights) << 24 - 8 * i >> 24))
#define weigh_bytes(words, weights)                                                                \
    join_halves(weigh_byte(words, weights, 0) + weigh_byte(words, weights, 1),                     \
                weigh_byte(words, weights, 2) + weigh_byte(words, weights, 3))
#endif

#if VECTOR_LANES
#define add_halves(a, b) AS(integers, AS(chunk_shorts, a) + AS(chunk_shorts, b))
#define subtract_halves(a, b) AS(integers, AS(chunk_shorts, a) - AS(chunk_shorts, b))
#else
#define add_halves(a, b) join_halves((a) + (b), high_half(a) + high_half(b))
#define subtract_halves(a, b) join_halves((a) - (b), high_half(a) - high_half(b))
#endif

#ifdef X86
#define sum_of_halves(words) weigh_halves(words, (integers)(0x10001))
#else
#define sum_of_halves(words) (low_half(words) + high_half(words))
#endif
