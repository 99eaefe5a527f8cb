/* The memory that all of denoise's kernels share, and their ways of walking over it.
 *
 * A picture is three planes of 16-bit samples: brightness, and two colour differences at half the
 * width and height. It is the frame with a mirrored BORDER all round, so no later kernel has an
 * edge to mind. A cell is 4x4 pixels, and a block is 4x4 cells. The host defines BORDER and SLACK,
 * the samples after each row that a vector may run into, and allocates what is listed here. */

/* The first two change places after each frame, so that the new mean is written over what has just
 * been read. */
enum picture {
    NOW,
    MEAN = NOW,     /* the new running mean, once the frame has been blended into it */
    PAST,           /* the running mean up to the frame before */
    CHANGE,         /* NOW less PAST, after that has been moved and lit like NOW */
    CLEAN = CHANGE, /* the result, once the change has been used */
    FINEST_COLOUR   /* see merge() */
};

/* Planes with a float for each cell. */
enum numbers {
    MEAN_NOW,
    MEAN_PAST,
    DOUBT, /* how far the running mean may be off, as a share of the noise's variance */
    MOVED_DOUBT,
    CHANGE_SUMS,                 /* 3: see sum_changes() */
    NOISE_NOW = CHANGE_SUMS + 3, /* the variance of the MIDDLE band */
    NOISE_LEFT,                  /* the same in the running mean */
    GUESSES,                     /* of motion, two numbers for each 2x2 blocks */
    ROW_GAINS                    /* see denoise_light.cl */
};

/* The transform is orthonormal, so noise that is equal in blue, green and red stays so. A level
 * is LEVEL in a sample, which makes brightness 32 times the sum of blue, green and red. */
#define ROOT_THIRD 0.57735027f
#define ROOT_HALF 0.70710678f
#define ROOT_SIXTH 0.40824829f
#define LEVEL (32 / ROOT_THIRD)
#define WHITE (32 * 3 * 255)

typedef struct {
    global short *samples;
    global float *numbers;
    int width, height, pitch; /* of brightness */
    int swapped;              /* 1 while NOW and PAST are in each other's place */
} planes;

#define PLANES_ARGUMENTS                                                                           \
    global short *samples, global float *numbers, global noise *estimate, int width, int height,   \
        int padded_width, int padded_height, int swapped
#define PASS_PLANES samples, numbers, estimate, width, height, padded_width, padded_height, swapped
#define planes_of(samples, numbers, width, height, swapped)                                        \
    ((planes){samples, numbers, width, height, (width) + 2 * SLACK, swapped})
#define PLANES planes_of(samples, numbers, padded_width, padded_height, swapped)

/* A row of colour has the first difference, and then the second. */
INLINE global short *sample_at(planes all, int picture, int channel, int x, int y)
{
    picture ^= picture <= PAST ? all.swapped : 0;
    int row = picture * (all.height / 2 * 3) + (channel > 0) * all.height + y;
    return all.samples + (long)row * all.pitch + (channel == 2) * (all.pitch / 2) + x;
}

/* From a sample of NOW to the same one of another picture. */
INLINE long distance_to(planes all, int picture)
{
    return sample_at(all, picture, 0, 0, 0) - sample_at(all, NOW, 0, 0, 0);
}

INLINE global float *number_at(planes all, int plane, int x, int y)
{
    return all.numbers + ((plane * (all.height / 4) + y) * (all.pitch / 4) + x);
}

/* Kernels that work on cells take CELLS of a row at once: a vector on a CPU, and one elsewhere. */
#if VECTOR_LANES
#define CELLS CHUNK
typedef places stored_words __attribute__((aligned(4)));
typedef PASTE(short, CHUNK) shorts __attribute__((aligned(2)));
#define CONVERT(type, value) __builtin_convertvector(value, type)
typedef float4 stored_float4 __attribute__((aligned(4)));
#define global_barrier() (void)0
#define nearest_places nearest_of
#define load_float4(place) (*(global const stored_float4 *)(place))
#define load_floats(place) CELLS_AT(global const, place)
#define load_shorts(place) CONVERT(floats, *(global const shorts *)(place))
#else
#define CELLS 1
typedef places stored_words;
typedef short4 shorts;
#define CONVERT(type, value) CONVERT_##type(value)
#define CONVERT_shorts convert_short4
#define CONVERT_floats convert_float4
#define global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define nearest_places(value) (as_int((value) + 0x1.8p23f) - as_int(0x1.8p23f))
#define load_float4 load_floats
#define load_floats(place) vload4(0, place)
#define load_shorts(place) convert_float4(vload4(0, place))
#endif

#define NUMBERS(all, plane, x, y) CELLS_AT(global, number_at(all, plane, x, y))
#define load_aligned(place) CONVERT(floats, *(global const shorts *)(place))
#define store_shorts(place, value) (*(global shorts *)(place) = CONVERT(shorts, nearest_of(value)))

/* A CPU's own prefetching cannot follow this many rows. Asks for `count` samples further along. */
INLINE void expect_ahead(global const short *place, int count)
{
    for_unrolled (int i = 0; i < count; i += 32)
        expect(place + 128 + i);
}

/* A CPU's work-group is one item. Its memory is private, as PoCL lets all threads share local
 * memory that is passed to a function which is not inlined. */
#if VECTOR_LANES
#define SHARED
#define add_shared(place, value) (*(place) += (value))
#else
#define SHARED local
#define add_shared atomic_add
#endif

/* Each work-item takes `step` columns at a time, of the work-group's rows. */
#define for_places(x, step, columns, y, rows)                                                      \
    for_rolled (int y = BLOCK_TOP; y < min(BLOCK_TOP + BLOCK_HEIGHT, rows); y++)                   \
        for_rolled (int x = (int)get_global_id(0) * (step); x < (columns);                         \
                    x += (int)get_global_size(0) * (step))

/* Each work-group takes `span` columns at a time. */
#define for_spans(first, span, columns)                                                            \
    for_rolled (int first = (int)get_group_id(0) * (span); first < (columns);                      \
                first += (int)get_num_groups(0) * (span))

#define INTERLEAVE(type, left, right, first, second)                                               \
    type first, second;                                                                            \
    first.even = (left).lo, first.odd = (right).lo, second.even = (left).hi, second.odd = (right).hi

INLINE void unpack_pair(places both, cells pair[2])
{
    pair[0] = cells_of(low_half(both));
    pair[1] = cells_of(high_half(both));
}

/* One row of CELLS cells is one of these for colour, and two for brightness. The place is even. */
#define WORDS(place) ((global stored_words *)(place))

/* Those two words of brightness, as the left halves of the cells and their right halves. */
#if VECTOR_LANES
#define lefts_of(words) (places)((words)[0].even, (words)[1].even)
#define rights_of(words) (places)((words)[0].odd, (words)[1].odd)
#else
#define lefts_of(words) (words)[0]
#define rights_of(words) (words)[1]
#endif

INLINE void join_sides(places left, places right, places words[2])
{
#if VECTOR_LANES
    INTERLEAVE(integers, left, right, first, second);
    words[0] = first, words[1] = second;
#else
    words[0] = left, words[1] = right;
#endif
}

INLINE void load_four(global const short *place, cells row[4])
{
    unpack_pair(lefts_of(WORDS(place)), row);
    unpack_pair(rights_of(WORDS(place)), row + 2);
}

INLINE void store_words(global short *place, places left, places right)
{
    places words[2];
    join_sides(left, right, words);
    WORDS(place)[0] = words[0], WORDS(place)[1] = words[1];
}

/* Within 0.04%, of a number that is not tiny. */
#if CELLS == 16 && defined(__AVX512F__)
#define rough_inverse(value) __builtin_ia32_rcp14ps512_mask(value, (floats)(0), 0xffff)
#elif CELLS == 8 && defined(__AVX__)
#define rough_inverse(value) __builtin_ia32_rcpps256(value)
#elif VECTOR_LANES
#define rough_inverse(value) (1 / (value))
#elif PACKED_LANES
/* native_recip() takes several instructions, for the sake of subnormals. */
INLINE float rough_inverse(float value)
{
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}
#else
#define rough_inverse(value) native_recip(value)
#endif

#if VECTOR_LANES
#define lane_total total_of
#else
#define lane_total(value) (((value).x + (value).z) + ((value).y + (value).w))
#endif

/* Turns each item's TOTALS numbers into their totals over the work-group. */
#define TOTALS 6
#define TOTALS_SPACE ((TOTALS + 1) * (GROUP_ITEMS + 1))

INLINE void total_over_group(float totals[TOTALS], SHARED float *space)
{
#if !VECTOR_LANES
    for_unrolled (int i = 0; i < TOTALS; i++)
        space[(i + 1) * (GROUP_ITEMS + 1) + ITEM] = totals[i];
    group_barrier();
    if (ITEM < TOTALS) {
        float total = 0;
        for (int i = 0; i < GROUP_ITEMS; i++)
            total += space[(ITEM + 1) * (GROUP_ITEMS + 1) + i];
        space[ITEM] = total;
    }
    group_barrier();
    for_unrolled (int i = 0; i < TOTALS; i++)
        totals[i] = space[i];
#endif
}

/* A block belongs to a TEAM of neighbouring work-items, which share its columns of chunks. */
#define TEAM (VECTOR_LANES ? 1 : 16 / CHUNK)
#define MEMBER (ITEM % TEAM)
#define for_columns(column) for_rolled (int column = MEMBER; column < 16 / CHUNK; column += TEAM)

INLINE void total_over_team(float totals[TOTALS], SHARED float *space)
{
#if !VECTOR_LANES
    for_unrolled (int i = 0; i < TOTALS; i++)
        space[i * GROUP_ITEMS + ITEM] = totals[i];
    group_barrier();
    for_unrolled (int i = 0; i < TOTALS; i++)
        totals[i] = lane_total(vload4(ITEM / TEAM, space + i * GROUP_ITEMS));
    group_barrier();
#endif
}

/* What denoise_noise.cl has measured. Variances are in samples' units, as white noise would have
 * them. A plane's bands are its detail within 2x2 samples, within 4x4, and within 8x8. */
#define SHADES 8
enum band { FINE, MIDDLE, COARSE, COLOUR, BANDS = 2 * COLOUR };

typedef struct {
    float deviation;        /* in levels, for the user */
    int cut;                /* nothing of the past is of use in this frame */
    int calm, silent;       /* see pace_of() */
    float tolerance;        /* change is judged against this many times the noise */
    float by_shade[SHADES]; /* the variance of the MIDDLE band of brightness */
    float by_band[BANDS];   /* as multiples of that */
    float reports[REPORTS][BANDS + 2];
} noise;

#define shade_of(brightness)                                                                       \
    min(max((int)((brightness) * (SHADES / (WHITE + 96.0f))), 0), SHADES - 1)
#define coarse_noise(estimate, brightness)                                                         \
    ((estimate)->by_shade[shade_of(brightness)] * (estimate)->by_band[COARSE])
