/* Denoising in time. Each cell keeps a running mean as a Kalman filter does: where the 3x3 cells
 * round it change by no more than noise explains, the mean grows longer, and where they change
 * more, it starts afresh. Change is judged on the means of 2x2 pixels and of whole cells, in which
 * motion stands out best. */

#define DRIFT 0.003f /* limits a running mean to some 19 frames */

/* Change beyond this many times what noise explains is motion. Compression makes noise in colour
 * come in bursts. */
#define PAIRS_MARGIN 1.4f
#define CELL_MARGIN 1.8f
#define COLOUR_MARGIN 4.0f

INLINE cells patch_mean(planes all, int sum, int x, int y)
{
    cells total = 0;
    for_unrolled (int row = -1; row <= 1; row++)
        for_unrolled (int column = -1; column <= 1; column++)
            total += NUMBERS(all, CHANGE_SUMS + sum, x + column,
                             min(max(y + row, 0), all.height / 4 - 1));
    return total * (1.0f / 9);
}

/* Between the middles of the shades it is interpolated. */
INLINE cells noise_at(global const noise *estimate, cells brightness)
{
    cells variance = estimate->by_shade[0], shade = brightness * (SHADES / (WHITE + 96.0f));
    for_unrolled (int i = 1; i < SHADES; i++) {
        variance +=
            held_to(shade - (i - 0.5f), 0, 1) * (estimate->by_shade[i] - estimate->by_shade[i - 1]);
    }
    return variance;
}

INLINE cells grown_doubt(planes all, global const noise *estimate, int x, int y, cells variance)
{
    cells doubt = NUMBERS(all, MOVED_DOUBT, x, y),
          inverse = rough_inverse(variance * estimate->tolerance), excess[3];
    const float ratios[] = {1, estimate->by_band[COARSE], estimate->by_band[COLOUR + COARSE]};
    const float margins[] = {PAIRS_MARGIN, CELL_MARGIN, COLOUR_MARGIN};
    for_unrolled (int i = 0; i < 3; i++) {
        excess[i] = patch_mean(all, i, x, y) * inverse * (1 / ratios[i]) - margins[i] * (1 + doubt);
        excess[i] = at_least(excess[i], 0);
    }
    return doubt + DRIFT + 0.45f * greater(excess[OF_PAIRS], excess[OF_COLOUR]) +
           0.225f * excess[OF_CELL];
}

/* Makes the new PAST. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void average(PLANES_ARGUMENTS)
{
    planes all = PLANES;
    for_places (x, CELLS, all.width / 4, y, all.height / 4) {
        for_unrolled (int plane = MEAN_NOW; plane <= NOISE_LEFT; plane++)
            expect(number_at(all, plane, x + 64, y + (plane >= CHANGE_SUMS && plane < NOISE_NOW)));
        cells variance = noise_at(estimate, NUMBERS(all, MEAN_NOW, x, y));
        cells kept = estimate->cut ? 0 : 1 / (1 + grown_doubt(all, estimate, x, y, variance));
        NUMBERS(all, DOUBT, x, y) = 1 - kept;
        NUMBERS(all, NOISE_NOW, x, y) = variance;
        NUMBERS(all, NOISE_LEFT, x, y) = variance * (1 - kept) * rough_inverse(1 + kept);
        cells now[4], change[4], total = 0;
        for_unrolled (int row = 0; row < 4; row++) {
            load_four(sample_at(all, NOW, 0, 4 * x, 4 * y + row), now);
            load_four(sample_at(all, CHANGE, 0, 4 * x, 4 * y + row), change);
            for_unrolled (int i = 0; i < 4; i++) {
                now[i] -= kept * change[i];
                total += now[i];
            }
            store_words(sample_at(all, PAST, 0, 4 * x, 4 * y + row), pack_pair(now),
                        pack_pair(now + 2));

            int channel = 1 + row / 2, down = 2 * y + row % 2;
            for_unrolled (int picture = NOW; picture <= CHANGE; picture++) {
                expect_ahead(sample_at(all, picture, 0, 4 * x, 4 * y + row), 4 * CELLS);
                expect_ahead(sample_at(all, picture, channel, 2 * x, down), 2 * CELLS);
            }
            load_two(sample_at(all, NOW, channel, 2 * x, down), now);
            load_two(sample_at(all, CHANGE, channel, 2 * x, down), change);
            for_unrolled (int i = 0; i < 2; i++)
                now[i] -= kept * change[i];
            store_two(sample_at(all, PAST, channel, 2 * x, down), now);
        }
        NUMBERS(all, MEAN_PAST, x, y) = total / 16;
    }
}
