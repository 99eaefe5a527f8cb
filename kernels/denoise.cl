/* Denoising in time and in space, band by band, from coarse to fine.
 *
 * In time, each band keeps a running mean as a Kalman filter does: where a patch of 3x3 cells
 * changes by no more than noise explains, the mean grows longer, and where it changes more, it
 * starts afresh. In space, that mean is scaled down as in a Wiener filter, by how little of the
 * patch's energy stands above the noise that is left in it. The coarsest means pass as they are,
 * so fades cannot lag. Variances below are in units of the band's noise. */

/* These did best over six clips with three kinds of noise; none is critical. */
#define CHANGE_MARGIN 1.25f       /* change beyond this many times what is expected is motion */
#define COLOUR_CHANGE_MARGIN 4.0f /* compression makes noise in colour come in bursts */
#define CHANGE_GAIN 0.8f
#define DRIFT 0.002f   /* limits a running mean to some 22 frames */
#define INHERITED 0.1f /* of the next coarser level's motion */
#define CAUTION 0.35f  /* coarse patches are large, so their noise is taken to be less */
#define ENERGY_MARGIN 1.2f
#define FAINT 0.05f /* the signal that any band is taken to have */
#define GHOST_GAIN 10.0f
#define SHRINK 0.75f
#define COLOUR_FOLLOWS 0.02f /* edges in brightness make edges in colour likely */

#define SURE_STIR 10
#define CUT_SHARE 0.5f

#define NO_PAST 1e4f /* as a doubt */
#define PAST_SCALE 64.0f

/* One row of the cells' band: its running mean, and how far this frame is from that. */
typedef struct {
    floats past[2][3], change[2][3];
} band_row;

INLINE void read_band(SOURCE source, int2 size, grid cells, grid finer, int level, int x, int y,
                      int lower, bool fresh, band_row *row)
{
    floats smooth[2][3];
    read_fine(source, size, finer, level, x, 2 * y + lower, row->change);
    enlarge(cells, MEANS, x, y, lower, smooth);
    for_unrolled (int channel = 0; channel < 3; channel++) {
        chunk both =
            fresh ? (chunk)(0x80008000) : as_chunk(CELLS(cells, PAST + 3 * lower + channel, x, y));
        for_unrolled (int side = 0; side < 2; side++) {
            floats past = floats_of(side ? both >> 16 : both & 0xffff) * (1 / PAST_SCALE) -
                          32768 / PAST_SCALE;
            row->past[side][channel] = past;
            row->change[side][channel] -= smooth[side][channel] + past;
        }
    }
}

/* From these sums follows the energy of any blend of the past and this frame. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void compare(SOURCE source, global float *memory, int width,
                                               int height, int level, int age)
{
    int2 size = (int2)(width, height);
    grid cells = grid_of(memory, size, level), finer = grid_of(memory, size, level - 1);
    for_chunks (x, y, ((int2)(cells.width, cells.height))) {
        expect_next_row(source, size, cells, finer, level, x, y, false);
        floats sums[6] = {0};
        for_rolled (int lower = 0; lower < 2; lower++) {
            band_row row;
            read_band(source, size, cells, finer, level, x, y, lower, age == 0, &row);
            for_unrolled (int i = 0; i < 6; i++) {
                floats past = row.past[i % 2][i / 2], change = row.change[i % 2][i / 2];
                int first = i < 2 ? 0 : 3;
                sums[first] += past * past;
                sums[first + 1] += past * change;
                sums[first + 2] += change * change;
            }
        }
        for_unrolled (int i = 0; i < 6; i++)
            put_with_margin(cells, SUMS + i, x, y, sums[i]);
    }
}

/* The mean of one of the sums over the samples of 3x3 cells. */
INLINE floats patch_mean(grid cells, int sum, int x, int y)
{
    floats total = 0;
    for_unrolled (int row = -1; row <= 1; row++) {
        global const float *middle = cell_at(cells, SUMS + sum, x, y + row);
        total += load_floats(middle - 1) + *(global const floats *)middle + load_floats(middle + 1);
    }
    return total * (sum < 3 ? 1.0f / 36 : 1.0f / 72);
}

/* A few thousand patches of each level are enough, each frame other ones. */
INLINE void report_some(global noise *estimate, int2 size, int level, int x, int y, int age,
                        const floats means[6], floats doubt, floats brightness, floats finest)
{
    int chunks = (size.x >> level + 1) * (size.y >> level + 1) / CHUNK,
        spacing = chunks / (4096 / CHUNK) | 1;
    if ((x / CHUNK + 37 * y + age) % spacing != 0)
        return;
    floats found[2];
    for_unrolled (int i = 0; i < 2; i++) {
        floats content = means[3 * i] + 2 * means[3 * i + 1] + means[3 * i + 2];
        found[i] = age == 0 ? content : lesser(content, means[3 * i + 2] / (1 + doubt));
    }
    for_rolled (int i = 0; i < CHUNK && (x + i) << level + 1 < size.x; i++) {
        float unit = as_float(WORD(finest, i)), plain = as_float(WORD(found[0], i));
        if (level == 0)
            noise_report(estimate, min((int)shade_of(as_float(WORD(brightness, i))), SHADES - 1),
                         plain);
        else
            noise_report(estimate, SHADES + 2 * level, plain / unit);
        noise_report(estimate, SHADES + 2 * level + 1, as_float(WORD(found[1], i)) / unit);
    }
}

/* What motion at coarser levels says about these cells. The coarsest level counts its own, and
 * where most of it has changed all at once there has been a cut, after which no finer past is of
 * any use. */
INLINE floats inherited_stir(global float *memory, global noise *estimate, int2 size, int level,
                             int x, int y, floats own)
{
    if (level == LEVELS - 1) {
        int stirred = 0;
        for_unrolled (int i = 0; i < CHUNK; i++)
            stirred += (x + i) << LEVELS < size.x && as_float(WORD(own, i)) > SURE_STIR;
        atomic_add(&estimate->stirred, stirred);
        return 0;
    }
    if ((int)(estimate->stirred - estimate->stirred_before) >
        CUT_SHARE * DIVIDE_UP(size.x, 1 << LEVELS) * DIVIDE_UP(size.y, 1 << LEVELS))
        return NO_PAST;
    floats coarse = load_floats(cell_at(grid_of(memory, size, level + 1), STIR, x / 2, y / 2));
    INTERLEAVE(floats, coarse, coarse, stir, unused);
    return INHERITED * greater(stir - SURE_STIR, (floats)(0));
}

INLINE floats kept_share(floats signal, floats noise_left)
{
    signal += FAINT * noise_left;
    return signal / (signal + noise_left);
}

INLINE chunk past_word(floats value)
{
    return as_chunk(lesser(greater(value * PAST_SCALE, (floats)(-32767)), (floats)(32767)) +
                    (0x1p23f + 32768)) &
           0xffff;
}

kernel GROUP_SIZE(GROUP_ITEMS, 1) void filter(SOURCE source, TARGET target, global float *memory,
                                              global noise *estimate, int width, int height,
                                              int level, int age)
{
    int2 size = (int2)(width, height);
    grid cells = grid_of(memory, size, level), finer = grid_of(memory, size, level - 1);
    for_chunks (x, y, ((int2)(cells.width, cells.height))) {
        expect_next_row(source, size, cells, finer, level, x, y, true);
        floats means[6];
        for_unrolled (int i = 0; i < 6; i++)
            means[i] = patch_mean(cells, i, x, y);
        floats brightness = CELLS(cells, MEANS, x, y), finest = noise_at(estimate, brightness);
        floats doubt = age == 0 ? (floats)(NO_PAST) : CELLS(cells, DOUBT, x, y);
        report_some(estimate, size, level, x, y, age, means, doubt, brightness, finest);

        floats inverse = 1 / finest;
        for_unrolled (int i = 0; i < 6; i++)
            means[i] *= inverse * ((1 + CAUTION * level) / estimate->by_band[2 * level + i / 3]);
        floats stir = greater(greater(means[2] - CHANGE_MARGIN * (1 + doubt),
                                      means[5] - COLOUR_CHANGE_MARGIN * (1 + doubt)),
                              (floats)(0));
        if (level > 0)
            CELLS(cells, STIR, x, y) = stir;
        /* Where what the past shows has gone altogether, any share of it would be a ghost. */
        floats gone = greater(-2 * means[1] - 1.3f * means[0] - 2 * doubt - 0.2f, (floats)(0));
        doubt += DRIFT + CHANGE_GAIN * stir + GHOST_GAIN * gone +
                 inherited_stir(memory, estimate, size, level, x, y, stir);
        doubt /= 1 + doubt; /* now also the weight of this frame */
        CELLS(cells, DOUBT, x, y) = doubt;

        floats bright = means[0] + doubt * (2 * means[1] + doubt * means[2] - ENERGY_MARGIN);
        floats coloured = means[3] + doubt * (2 * means[4] + doubt * means[5] - ENERGY_MARGIN);
        bright = greater(bright, (floats)(0));
        coloured = greater(coloured, (floats)(0)) + COLOUR_FOLLOWS * bright;
        floats shares[2] = {kept_share(bright, SHRINK * doubt), kept_share(coloured, doubt)};

        for_rolled (int lower = 0; lower < 2; lower++) {
            band_row row;
            floats result[2][3];
            read_band(source, size, cells, finer, level, x, y, lower, age == 0, &row);
            enlarge(cells, level == LEVELS - 1 ? MEANS : CLEANED, x, y, lower, result);
            for_unrolled (int channel = 0; channel < 3; channel++) {
                chunk both = 0;
                for_unrolled (int side = 0; side < 2; side++) {
                    floats mean = row.past[side][channel] + doubt * row.change[side][channel];
                    result[side][channel] += shares[channel > 0] * mean;
                    both |= past_word(mean) << 16 * side;
                }
                CELLS(cells, PAST + 3 * lower + channel, x, y) = as_floats(both);
            }
            write_fine(source, target, size, finer, level, x, 2 * y + lower, result);
        }
    }
}
