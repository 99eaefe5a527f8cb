/* Resampling by weights that the host has worked out for each axis; src/filter/kinds/resampling.h
 * has the tables' form. TAPS fixes their number where the method does. A work-item walks down STRIP
 * chunks: it weighs along each source row once, and keeps the last TAPS of them. */

#define STRIP (BLOCK_CHUNKS / GROUP_ITEMS)
#define RING (TAPS ? TAPS : 1)
#define WEIGHT_ONE 16384.0f

/* A GPU fetches fastest where neighbouring work-items want neighbouring pixels, so there the pixels
 * of a chunk lie a work-group's width apart. With one tap, a single store gains as much. */
#define APART (VECTOR_LANES || TAPS == 1 ? 1 : GROUP_ITEMS)
#define FIRST_COLUMN (BLOCK_LEFT + ITEM * (APART == 1 ? STRIP * CHUNK : 1))

INLINE int column_of(int x, int i, int width)
{
    return APART == 1 ? x + i : min(x + i * APART, width - 1);
}

INLINE void write_columns(TARGET target, int2 size, int x, int y, chunk value)
{
    if (APART == 1)
        write_chunk(target, size, x, y, value);
    for_unrolled (int i = 0; APART > 1 && i < CHUNK; i++)
        write_pixel(target, size, x + i * APART, y, WORD(value, i));
}

/* A chunk's sums are four vectors, whose quads have the channels of one pixel each: the first
 * vector the first pixel of each quad, and so on. */
typedef struct {
    floats of[4];
} sums;

INLINE global const int *entry_of(global const int *table, int taps, int place)
{
    return table + (size_t)place * (1 + DIVIDE_UP(taps, 2));
}

#if PACKED_LANES
PTX_BINARY(low_pairs, "prmt.b32 %0, %1, %2, 0x5140;")
PTX_BINARY(high_pairs, "prmt.b32 %0, %1, %2, 0x7362;")
PTX_BINARY(weigh_low, "dp2a.lo.s32.u32 %0, %1, %2, 0;")
PTX_BINARY(weigh_high, "dp2a.hi.s32.u32 %0, %1, %2, 0;")
#endif

/* Pixels `tap` and the next of each quad of `taps`, weighed by the halves of `weights`. */
INLINE integers weigh_pair(chunk taps, int tap, chunk weights)
{
#ifdef X86
    chunk picks;
    for_unrolled (int i = 0; i < CHUNK; i++)
        picks[i] = 0x80048000 + (4 * tap + i % 4) * 0x10001;
    chunk_bytes pairs = X86(pshufb)(AS(chunk_bytes, taps), AS(chunk_bytes, picks));
    return as_integers(X86(pmaddwd)(AS(chunk_shorts, pairs), AS(chunk_shorts, weights)));
#elif PACKED_LANES
    uint low = low_pairs(WORD(taps, tap), WORD(taps, tap + 1)),
         high = high_pairs(WORD(taps, tap), WORD(taps, tap + 1));
    return as_int4((uint4)(weigh_low(weights.x, low), weigh_high(weights.x, low),
                           weigh_low(weights.x, high), weigh_high(weights.x, high)));
#else
    chunk first, second;
    for_unrolled (int i = 0; i < CHUNK; i++) {
        WORD(first, i) = WORD(taps, (i & ~3) + tap) >> 8 * (i & 3);
        WORD(second, i) = WORD(taps, (i & ~3) + tap + 1) >> 8 * (i & 3);
    }
    return as_integers(first & 0xff) * (as_integers(weights << 16) >> 16) +
           as_integers(second & 0xff) * (as_integers(weights) >> 16);
#endif
}

/* Four pixels from any place. With `whole`, they are known to lie within the frame. */
INLINE uint4 read_quad(SOURCE source, int2 size, int x, int y, bool whole)
{
#if VECTOR_LANES && !IMAGE_FRAMES
    typedef uint4 stored_quad __attribute__((aligned(4)));
    if (whole)
        return *(global const stored_quad *)(ROW_OF(source, size, y) + (uint)x);
#endif
    uint4 quad;
    for_unrolled (int i = 0; i < 4; i++)
        WORD(quad, i) = read_pixel(source, size, x + i, y);
    return quad;
}

INLINE sums weigh_across(SOURCE source, int2 size, global const int *columns, int taps, int x,
                         int width, int y, bool whole)
{
    integers totals[4] = {0};
    for_rolled (int tap = 0; tap < taps; tap += 4) {
        for_unrolled (int i = 0; i < 4; i++) {
#define ENTRY(quad) entry_of(columns, taps, column_of(x, 4 * quad + i, width))
#define PIXELS(quad) read_quad(source, size, *ENTRY(quad) + tap, y, whole)
#define FIRST_WEIGHTS(quad) (uint4)(ENTRY(quad)[1 + tap / 2])
#define SECOND_WEIGHTS(quad) (uint4)(ENTRY(quad)[2 + tap / 2])
            chunk pixels = CHUNK_OF_QUADS(PIXELS);
            totals[i] += weigh_pair(pixels, 0, CHUNK_OF_QUADS(FIRST_WEIGHTS));
            if (tap + 2 < taps)
                totals[i] += weigh_pair(pixels, 2, CHUNK_OF_QUADS(SECOND_WEIGHTS));
        }
    }
    sums result;
    for_unrolled (int i = 0; i < 4; i++)
        result.of[i] = PASTE(convert_float, CHUNK)(totals[i]);
    return result;
}

INLINE chunk chunk_of_sums(sums all)
{
#ifdef X86
    integers levels[4];
    for_unrolled (int i = 0; i < 4; i++)
        levels[i] = __builtin_convertvector(all.of[i], integers);
    return __builtin_astype(
        X86(packuswb)(X86(packssdw)(levels[0], levels[1]), X86(packssdw)(levels[2], levels[3])),
        chunk);
#else
    chunk result = 0;
    for_unrolled (int i = 0; i < 4; i++) {
        chunk levels = to_channel(all.of[i] - 0.5f, 0);
        for_unrolled (int k = 0; k < CHUNK; k++)
            WORD(result, (k & ~3) + i) |= WORD(levels, k) << 8 * (k & 3);
    }
    return result;
#endif
}

INLINE void add_weighted(sums *total, sums row, float weight)
{
    for_unrolled (int i = 0; i < 4; i++)
        total->of[i] += row.of[i] * weight;
}

INLINE float weight_of(global const int *entry, int tap)
{
    return ((global const short *)(entry + 1))[tap] * (1 / (WEIGHT_ONE * WEIGHT_ONE));
}

/* Half a level, so that cutting off the fraction rounds. */
#define NO_SUMS ((sums){{(floats)(0.5f), (floats)(0.5f), (floats)(0.5f), (floats)(0.5f)}})

#define ACROSS(chunk, y)                                                                           \
    (VECTOR_LANES && (chunk) < whole_chunks                                                        \
         ? weigh_across(source, from, columns, across, left + (chunk)*CHUNK, width, y, true)       \
         : weigh_across(source, from, columns, across, left + (chunk)*CHUNK, width, y, false))
#define for_strip(chunk) for_rolled (int chunk = 0; chunk < STRIP && chunk < chunks; chunk++)

kernel GROUP_SIZE(GROUP_ITEMS,
                  1) void filter(SOURCE source, TARGET target, global const int *restrict columns,
                                 global const int *restrict rows, int width, int height,
                                 int source_width, int source_height, int across, int down)
{
    int2 size = (int2)(width, height), from = (int2)(source_width, source_height);
    int left = FIRST_COLUMN, top = BLOCK_TOP;
    int chunks = min(DIVIDE_UP(width - left, CHUNK), STRIP), whole_chunks = chunks;
    if (TAPS)
        across = down = TAPS;
    while (VECTOR_LANES && whole_chunks > 0 &&
           *entry_of(columns, across, left + whole_chunks * CHUNK - 1) + ROUND_UP(across, 4) >
               source_width)
        whole_chunks--;

    sums ring[RING][STRIP];
    for (int y = top, next = 0; y < min(top + BLOCK_HEIGHT, height); y++) {
        global const int *entry = entry_of(rows, down, y);
#if TAPS == 1
        for_strip (i) {
            chunk value;
            for_unrolled (int k = 0; k < CHUNK; k++)
                WORD(value, k) =
                    load_pixel(source, from, entry_of(columns, 1, left + i * CHUNK)[2 * k], *entry);
            write_columns(target, size, left + i * CHUNK, y, value);
        }
#elif TAPS
        for (next = max(next, *entry); next < *entry + TAPS; next++) {
            for_strip (i) {
                expect(ROW_OF(source, from, next + 2) + *entry_of(columns, TAPS, left + i * CHUNK));
                sums row = ACROSS(i, min(next, source_height - 1));
                /* A GPU keeps the ring in registers, which it cannot index. Oclgrind
                 * 21.10 misreads the switch that a mask would give in place of this remainder. */
                for_unrolled (int slot = 0; slot < (VECTOR_LANES ? 1 : TAPS); slot++)
                    if (VECTOR_LANES || slot == next % TAPS)
                        ring[VECTOR_LANES ? next & (TAPS - 1) : slot][i] = row;
            }
        }
        float weights[TAPS];
        for_unrolled (int slot = 0; slot < TAPS; slot++)
            weights[slot] = weight_of(entry, (slot - *entry) & (TAPS - 1));
        for_strip (i) {
            expect(ROW_OF(target, size, y + 1) + left + i * CHUNK);
            sums total = NO_SUMS;
            for_unrolled (int slot = 0; slot < TAPS; slot++)
                add_weighted(&total, ring[slot][i], weights[slot]);
            write_columns(target, size, left + i * CHUNK, y, chunk_of_sums(total));
        }
#else
        /* Areas hardly overlap, so there is nothing to keep but the total. */
        for_strip (i)
            ring[0][i] = NO_SUMS;
#if !VECTOR_LANES
#pragma unroll 4 /* so that the rows' loads overlap */
#endif
        for (int tap = 0; tap < down; tap++) {
            float weight = weight_of(entry, tap);
            if (VECTOR_LANES && weight == 0)
                continue;
            for_strip (i)
                add_weighted(&ring[0][i], ACROSS(i, min(*entry + tap, source_height - 1)), weight);
        }
        for_strip (i)
            write_columns(target, size, left + i * CHUNK, y, chunk_of_sums(ring[0][i]));
#endif
    }
}
