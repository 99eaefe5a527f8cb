/* Resampling by weights that the host has worked out for each axis: a table with, for each target
 * pixel, its first source pixel and then `taps` weights. TAPS fixes their number where the method
 * does. A work-group takes `count` pixels of one row: it weighs the source's rows into a patch
 * of PATCH pixels in local memory, and then along that. */

#if TAPS
#define for_taps for_unrolled
#else
#define for_taps for_rolled
#endif

#if VECTOR_LANES
#define spread(value) __builtin_convertvector(__builtin_astype(value, channels), wide)
typedef uchar channels __attribute__((ext_vector_type(4 * RUN)));
typedef float wide __attribute__((ext_vector_type(4 * RUN), aligned(4 * RUN)));
#else
#define spread(value)                                                                              \
    (float16)(spread_pixel((value).x), spread_pixel((value).y), spread_pixel((value).z),           \
              spread_pixel((value).w))
typedef float16 wide;
#endif

INLINE float4 spread_pixel(uint pixel)
{
    return as_float4(((uint4)(pixel) >> (uint4)(0, 8, 16, 24) & 0xff) | as_uint(0x1p23f)) - 0x1p23f;
}

INLINE global const float *entry_of(global const float *table, int taps, int place)
{
    return table + place * (1 + taps);
}

/* The pixels of a run, from their channels. */
INLINE run gather_pixels(const float4 sums[RUN])
{
    run result;
#if VECTOR_LANES
    /* Each quad of a vector takes one pixel, which leaves them in order when the four are packed.
     */
    integers levels[4];
    for_unrolled (int i = 0; i < 4; i++) {
        floats pixels;
        for_unrolled (int k = 0; k < RUN; k++)
            pixels[k] = sums[(k & ~3) + i][k & 3];
        levels[i] = as_integers(pixels + 0x1.8p23f) - as_int(0x1.8p23f);
    }
#ifdef X86
    return __builtin_astype(
        X86(packuswb)(X86(packssdw)(levels[0], levels[1]), X86(packssdw)(levels[2], levels[3])),
        run);
#endif
#endif
    for_unrolled (int i = 0; i < RUN; i++) {
        uint4 levels = as_uint4(clamp(sums[i], 0.0f, 255.0f) + 0x1p23f) & 0xff;
        WORD(result, i) = levels.x | levels.y << 8 | levels.z << 16 | levels.w << 24;
    }
    return result;
}

/* For a single pixel that covers more than the patch holds. */
RARE float4 sum_directly(SOURCE source, int2 size, global const float *column, int columns,
                         global const float *row, int rows)
{
    float4 sum = 0;
    for (int j = 0; j < rows; j++) {
        float4 line = 0;
        for (int i = 0; i < columns; i++)
            line += spread_pixel(read_pixel(source, size, as_int(*column) + i, as_int(*row) + j)) *
                    column[1 + i];
        sum += line * row[1 + j];
    }
    return sum;
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target,
                                              global const float *restrict columns,
                                              global const float *restrict rows, int width,
                                              int height, int source_width, int source_height,
                                              int across, int down, int count)
{
    int2 size = (int2)(width, height), source_size = (int2)(source_width, source_height);
    int left = get_group_id(0) * count, right = min(left + count, width), y = get_group_id(1);
    if (TAPS)
        across = down = TAPS;
    global const float *row = entry_of(rows, down, y);
    int first = as_int(*entry_of(columns, across, left)) & ~3;
    int span = as_int(*entry_of(columns, across, right - 1)) + across - first;

#if TAPS == 1
    for (int x = left + get_local_id(0) * RUN; x < right; x += GROUP_ITEMS * RUN) {
        run value;
        for_unrolled (int i = 0; i < RUN; i++)
            WORD(value, i) =
                load_pixel(source, source_size, as_int(*entry_of(columns, 1, x + i)), as_int(*row));
        write_run(target, size, x, y, value);
    }
#else
    local wide patch[PATCH / RUN];
    for (int i = get_local_id(0) * RUN; i < span && span <= PATCH; i += GROUP_ITEMS * RUN) {
        wide sum = 0;
        for_taps (int j = 0; j < down; j++)
            sum += spread(fetch_run(source, source_size, first + i, as_int(*row) + j)) * row[1 + j];
        patch[i / RUN] = sum;
    }
    group_barrier();

    for (int x = left + get_local_id(0) * RUN; x < right; x += GROUP_ITEMS * RUN) {
        float4 sums[RUN] = {0};
        if (span > PATCH) {
            for_unrolled (int i = 0; i < RUN; i++)
                if (x + i < width)
                    sums[i] = sum_directly(source, source_size, entry_of(columns, across, x + i),
                                           across, row, down);
        } else {
            for_taps (int k = 0; k < across; k++) {
                for_unrolled (int i = 0; i < RUN; i++) {
                    global const float *column = entry_of(columns, across, x + i);
                    sums[i] +=
                        ((local const float4 *)patch)[as_int(*column) - first + k] * column[1 + k];
                }
            }
        }
        write_run(target, size, x, y, gather_pixels(sums));
    }
#endif
}
