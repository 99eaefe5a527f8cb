/* Denoising in space, of the running mean. Patches of 8x8 samples, one round each 4x4, go through
 * the cosine transform. Each coefficient is scaled down by how little it and its neighbours stand
 * above the noise that is left there, and the patches are added up again under a window. No patch
 * lies on JPEG's grid, whose block edges are therefore smoothed too.
 *
 * Each lane has a column of patches and walks down it, four rows at a time. */

#define THRESHOLD 10.0f /* the energy at which half is kept, in units of the noise */
#define COLOUR_THRESHOLD 13.0f
#define NEIGHBOURS 0.3f

/* Two of these, half a patch apart, add up to 1. */
#define window_at(i)                                                                               \
    (((const float[]){0.1893f, 0.4102f, 0.5898f, 0.8107f})[(i) < 4 ? (i) : 7 - (i)])

/* Half the cosine of so many sixteenths of a half turn. */
#define COS_1 0.49039264f
#define COS_2 0.46193977f
#define COS_3 0.41573481f
#define COS_4 0.35355339f
#define COS_5 0.27778512f
#define COS_6 0.19134172f
#define COS_7 0.09754516f

/* The odd half of the transform is its own inverse. */
INLINE void odd_half(cells a, cells b, cells c, cells d, cells *result, int step)
{
    result[0] = COS_1 * a + COS_3 * b + COS_5 * c + COS_7 * d;
    result[step] = COS_3 * a - COS_7 * b - COS_1 * c - COS_5 * d;
    result[2 * step] = COS_5 * a - COS_1 * b + COS_7 * c + COS_3 * d;
    result[3 * step] = COS_7 * a - COS_5 * b + COS_3 * c - COS_1 * d;
}

INLINE void to_frequencies(cells v[8])
{
    cells outer = v[0] + v[7], second = v[1] + v[6], third = v[2] + v[5], inner = v[3] + v[4];
    odd_half(v[0] - v[7], v[1] - v[6], v[2] - v[5], v[3] - v[4], v + 1, 2);
    cells ends = COS_4 * (outer + inner), between = second + third;
    v[0] = ends + COS_4 * between;
    v[4] = ends - COS_4 * between;
    v[2] = COS_2 * (outer - inner) + COS_6 * (second - third);
    v[6] = COS_6 * (outer - inner) - COS_2 * (second - third);
}

INLINE void to_samples(cells v[8])
{
    cells odd[4], mean = COS_4 * v[0], ends = mean + COS_4 * v[4], between = mean - COS_4 * v[4];
    cells far = COS_2 * v[2] + COS_6 * v[6], near = COS_6 * v[2] - COS_2 * v[6];
    cells even[4] = {ends + far, between + near, between - near, ends - far};
    odd_half(v[1], v[3], v[5], v[7], odd, 1);
    for_unrolled (int i = 0; i < 4; i++) {
        v[i] = even[i] + odd[i];
        v[7 - i] = even[i] - odd[i];
    }
}

#define BAND_OF(frequency) ((frequency) > 3 ? FINE : (frequency) > 1 ? MIDDLE : COARSE)

/* Pictures have less at high frequencies, so more of what is there is noise. */
#define RISE(u, v) (0.72f + 0.0155f * ((u) * (u) + (v) * (v)))
#define RISE_ROW(u)                                                                                \
    {                                                                                              \
        RISE(u, 0), RISE(u, 1), RISE(u, 2), RISE(u, 3), RISE(u, 4), RISE(u, 5), RISE(u, 6),        \
            RISE(u, 7)                                                                             \
    }
constant float rises[8][8] = {RISE_ROW(0), RISE_ROW(1), RISE_ROW(2), RISE_ROW(3),
                              RISE_ROW(4), RISE_ROW(5), RISE_ROW(6), RISE_ROW(7)};

/* A CPU has too few registers for a patch, and its compiler spills less from a loop. */
#if VECTOR_LANES
#define for_frequencies for_rolled
#else
#define for_frequencies for_unrolled
#endif

/* All are by row and by frequency across. `upper` is the patch's upper half and becomes the next
 * one's. `lower` is its lower half, and becomes the finished rows of the upper half; `begun` has
 * what the patch above gave to those. `limits` are the squared thresholds of the three bands. */
INLINE void shrink_patch(cells upper[4][8], cells lower[4][8], cells begun[4][8],
                         const cells limits[3])
{
    cells columns[8][8], energies[8][8];
    for_frequencies (int u = 0; u < 8; u++) {
        cells column[8];
        for_unrolled (int i = 0; i < 4; i++) {
            column[i] = upper[i][u];
            column[4 + i] = upper[i][u] = lower[i][u];
        }
        to_frequencies(column);
        for_unrolled (int v = 0; v < 8; v++) {
            columns[u][v] = column[v];
            energies[u][v] = column[v] * column[v];
        }
    }
    energies[0][0] = 0;
    for_frequencies (int u = 0; u < 8; u++) {
        cells column[8];
        for_unrolled (int v = 0; v < 8; v++) {
            cells around = energies[u ? u - 1 : u][v] + energies[u < 7 ? u + 1 : u][v] +
                           energies[u][v ? v - 1 : v] + energies[u][v < 7 ? v + 1 : v];
            cells energy = energies[u][v] + NEIGHBOURS * around;
            cells limit = limits[v > 3 ? FINE : u > v ? BAND_OF(u) : BAND_OF(v)] * rises[u][v];
            column[v] =
                columns[u][v] - columns[u][v] * limit * rough_inverse(energy * energy + limit);
        }
        if (u == 0)
            column[0] = columns[0][0];
        to_samples(column);
        for_unrolled (int i = 0; i < 4; i++) {
            lower[i][u] = window_at(i) * column[i] + begun[i][u];
            begun[i][u] = window_at(4 + i) * column[4 + i];
        }
    }
}

/* A finished sample needs the right half of the patch to its left. On a CPU a work-group goes along
 * the whole width, and `passed` keeps that half from one vector to the next. Elsewhere it goes
 * between work-items, and the first of them only serves the second. */
#if VECTOR_LANES
#define STRIP CELLS
#define PASSED_WORDS (8 * BAND_PATCHES)
#else
#define STRIP (GROUP_ITEMS - 1)
#define PASSED_WORDS (8 * GROUP_ITEMS)
#endif

INLINE void pass_right(places halves[8], SHARED places *passed, int step)
{
#if VECTOR_LANES
#define NEXT_FOUR(i) CELLS - 1 + i / 4, CELLS + i / 4, CELLS + 1 + i / 4, CELLS + 2 + i / 4
    for_unrolled (int i = 0; i < 8; i++) {
        places own = halves[i];
        halves[i] = __builtin_shufflevector(passed[8 * step + i], own, EACH_QUAD(NEXT_FOUR));
        passed[8 * step + i] = own;
    }
#else
    for_unrolled (int i = 0; i < 8; i++)
        passed[i * GROUP_ITEMS + ITEM] = halves[i];
    group_barrier();
    for_unrolled (int i = 0; i < 8; i++)
        halves[i] = passed[i * GROUP_ITEMS + max(ITEM - 1, 0)];
    group_barrier();
#endif
}

/* Round these 4x4 samples, which for colour are 2x2 cells. */
INLINE cells noise_left(planes all, int x, int y, bool colour)
{
    expect(number_at(all, NOISE_LEFT, x + 2 * CELLS << colour, y << colour));
    if (!colour)
        return NUMBERS(all, NOISE_LEFT, x, y);
    cells sums[2];
    for_unrolled (int i = 0; i < 2; i++)
        sums[i] = NUMBERS(all, NOISE_LEFT, 2 * x + i * CELLS, 2 * y) +
                  NUMBERS(all, NOISE_LEFT, 2 * x + i * CELLS, 2 * y + 1);
#if VECTOR_LANES
    return ((cells)(sums[0].even, sums[1].even) + (cells)(sums[0].odd, sums[1].odd)) / 4;
#else
    return (sums[0] + sums[1]) / 4;
#endif
}

INLINE void read_rows(planes all, global const short *first, cells rows[4][8], bool transformed)
{
    for_unrolled (int i = 0; i < 4; i++, first += all.pitch) {
        expect_ahead(first, 4 * CELLS);
#if PACKED_LANES
        __asm__ volatile("prefetch.global.L1 [%0];" ::"l"(first + 4 * all.pitch));
#endif
        load_four(first, rows[i]);
        load_four(first + 4, rows[i] + 4);
        if (transformed)
            to_frequencies(rows[i]);
    }
}

/* Halves are added as pairs of 16-bit numbers in a word, the upper borrowing for the lower. */
INLINE places windowed_pair(const cells row[8], int i)
{
    return nearest_places(window_at(i) * row[i]) +
           (nearest_places(window_at(i + 1) * row[i + 1]) << 16);
}

INLINE places without_borrow(places pair)
{
    return pair + ((pair & 0x8000) << 1);
}

/* Adds up four rows of neighbouring patches, and stores them if they are `wanted`. */
INLINE void finish_rows(planes all, global short *first, cells rows[4][8], bool transformed,
                        SHARED places *passed, int step, bool wanted)
{
    places lefts[8], rights[8];
    for_unrolled (int i = 0; i < 4; i++) {
        if (transformed)
            to_samples(rows[i]);
        for_unrolled (int side = 0; side < 2; side++) {
            lefts[2 * i + side] = windowed_pair(rows[i], 2 * side);
            rights[2 * i + side] = windowed_pair(rows[i], 4 + 2 * side);
        }
    }
    pass_right(rights, passed, step);
    if (!wanted)
        return;
    for_unrolled (int i = 0; i < 4; i++, first += all.pitch) {
        expect_ahead(first, 4 * CELLS);
        store_words(first, without_borrow(lefts[2 * i] + rights[2 * i]),
                    without_borrow(lefts[2 * i + 1] + rights[2 * i + 1]));
    }
}

INLINE void copy_rows(planes all, global const short *from, global short *to)
{
    for_unrolled (int i = 0; i < 4; i++, from += all.pitch, to += all.pitch) {
        expect_ahead(from, 4 * CELLS);
        expect_ahead(to, 4 * CELLS);
        WORDS(to)[0] = WORDS(from)[0], WORDS(to)[1] = WORDS(from)[1];
    }
}

/* The patches from `top` to `bottom` round the cells from `left` on, as far as `right`. A patch
 * with no noise left stays as it is, so a CPU skips the transforms between two rows of those.
 * `skips` has a bit for each row that the strip to the left skipped, and gets this strip's. */
LARGE void shrink_strip(global short *samples, global float *numbers, int2 padded, int swapped,
                        int channel, int left, int right, int top, int bottom, float3 factors,
                        SHARED places *passed, uint *skips)
{
    planes all = planes_of(samples, numbers, padded.x, padded.y, swapped);
    int x = min(left + ITEM, right);
    cells upper[4][8], lower[4][8], begun[4][8];
    bool noisy_above = false, has_upper = false;
    for_rolled (int y = top; y <= bottom; y++) {
        global const short *mean = sample_at(all, MEAN, channel, 4 * x - 2, 4 * y - 2);
        global short *clean = sample_at(all, CLEAN, channel, 4 * x - 2, 4 * y - 2);
        cells variance = noise_left(all, x, y, channel > 0), square = variance * variance;
#if VECTOR_LANES
        bool noisy = any_lane(variance > 0), skipped = !noisy && !noisy_above;
        noisy_above = noisy;
        uint bit = 1U << (y - top);
        if (y > top && skipped != ((*skips & bit) != 0)) {
            /* One side of this seam was skipped, and has its windowed halves made only now. */
            cells rows[4][8];
            read_rows(all, skipped ? mean : mean - 4 * CELLS, rows, false);
            finish_rows(all, clean, rows, false, passed, y - top - 1, skipped);
            *skips ^= bit;
        } else if (y > top && skipped) {
            copy_rows(all, mean, clean);
        }
        has_upper &= !skipped;
        if (skipped)
            continue;
#endif
        if (!has_upper) {
            read_rows(all, mean, upper, true);
            for_unrolled (int i = 0; i < 4 * 8; i++)
                begun[i / 8][i % 8] = window_at(4 + i / 8) * upper[i / 8][i % 8];
            has_upper = true;
        }
        cells limits[] = {factors.x * square + 1, factors.y * square + 1, factors.z * square + 1};
        read_rows(all, mean + 4 * all.pitch, lower, true);
        shrink_patch(upper, lower, begun, limits);
        if (!VECTOR_LANES || y > top)
            finish_rows(all, clean, lower, true, passed, y - top - 1,
                        y > top && (VECTOR_LANES || ITEM > 0 && left + ITEM <= right));
    }
}

/* Makes CLEAN of MEAN, as far as merge() reads it. A row of work-groups has BAND_PATCHES rows of
 * brightness, or from `gray_bands` on as many of both colours, side by side. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void shrink(PLANES_ARGUMENTS, int gray_bands)
{
    SHARED places passed[PASSED_WORDS];
    int colour = (int)get_group_id(1) >= gray_bands, band = get_group_id(1) - colour * gray_bands;
    /* The patches round the frame's own samples, and one more on each side. */
    int first = (BORDER / 4 >> colour) - 1, top = first + band * BAND_PATCHES;
    int columns = DIVIDE_UP(width, 4 << colour) + 1,
        strips = DIVIDE_UP(columns + VECTOR_LANES, STRIP);
    int bottom = min(top + BAND_PATCHES, first + DIVIDE_UP(height, 4 << colour) + 1);

    /* Where JPEG has left little noise in a band, it has also damaged the detail there. */
    float3 ratios = vload3(colour, estimate->by_band);
    float threshold = (colour ? COLOUR_THRESHOLD : THRESHOLD) * ratios.z;
    float3 factors = threshold * threshold * sqrt(fmin(ratios / ratios.z, 1));

    uint skips = 0;
    for_rolled (int strip = get_group_id(0); strip < strips << colour; strip += get_num_groups(0))
        shrink_strip(samples, numbers, (int2)(padded_width, padded_height), swapped,
                     colour + strip / strips, first + strip % strips * STRIP, first + columns, top,
                     bottom, factors, passed, &skips);
}
