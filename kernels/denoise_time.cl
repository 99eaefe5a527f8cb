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

#define ROOM_MARGIN 8
/* A cell that keeps more than this of its running mean shows what it showed before. */
#define UNCHANGED 0.6f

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

/* Whether the mask has nobody within ROOM_MARGIN pixels of these cells. */
INLINE places is_room(global const uchar *mask, int2 size, int x, int y)
{
    int pitch = ROUND_UP(size.x, 64);
    places covers = 0;
    for_unrolled (int down = -1; down <= 1; down++) {
        int row = min(max(4 * y + 2 - BORDER + down * ROOM_MARGIN, 0), size.y - 1);
        for_unrolled (int across = -1; across <= 1; across++) {
            int column = 4 * x - BORDER + across * ROOM_MARGIN;
#if VECTOR_LANES
            /* At the frame's sides this runs into the next row, and so finds too many people. */
            int place = min(max(row * pitch + column, 0), size.y * pitch - 4 * CELLS);
#else
            int place = row * pitch + min(max(column, 0), pitch - 4);
#endif
            covers |= *(global const stored_words *)(mask + place);
        }
    }
    return covers == 0;
}

/* Takes so many 32768ths of the CHANGE off a word of NOW, which makes it a word of MEAN. */
INLINE places blend_word(planes all, global short *now, places shares)
{
    places change = *WORDS(now + distance_to(all, CHANGE));
    return *WORDS(now) = subtract_halves(*WORDS(now), scale_halves(change, shares));
}

/* Makes MEAN. With `hides_room`, `mask` has the people of the frame before, and a later
 * filter hides all else. What was room then and has not changed since needs no denoising in space,
 * so it is said to have no noise left. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void average(global const uchar *mask, PLANES_ARGUMENTS,
                                               int hides_room)
{
    planes all = PLANES;
    for_places (x, CELLS, all.width / 4, y, all.height / 4) {
        for_unrolled (int plane = MEAN_NOW; plane <= NOISE_LEFT; plane++)
            expect(number_at(all, plane, x + 64, y + (plane >= CHANGE_SUMS && plane < NOISE_NOW)));
        cells variance = noise_at(estimate, NUMBERS(all, MEAN_NOW, x, y));
        cells kept = estimate->cut ? 0 : 1 / (1 + grown_doubt(all, estimate, x, y, variance));
        NUMBERS(all, DOUBT, x, y) = 1 - kept;
        NUMBERS(all, NOISE_NOW, x, y) = variance;
        cells left = variance * (1 - kept) * rough_inverse(1 + kept);
        if (hides_room)
            left = is_room(mask, (int2)(width, height), x, y) & (kept > UNCHANGED) ? 0 : left;
        NUMBERS(all, NOISE_LEFT, x, y) = left;
        places shares = nearest_places(kept * 32767), wide_shares[2], totals[2] = {0};
        shares |= shares << 16;
        join_sides(shares, shares, wide_shares);
        for_unrolled (int row = 0; row < 4; row++) {
            global short *gray = sample_at(all, NOW, 0, 4 * x, 4 * y + row);
            global short *colour = sample_at(all, NOW, 1 + row / 2, 2 * x, 2 * y + row % 2);
            for_unrolled (int picture = NOW; picture <= CHANGE; picture += CHANGE) {
                expect_ahead(gray + distance_to(all, picture), 4 * CELLS);
                expect_ahead(colour + distance_to(all, picture), 2 * CELLS);
            }
            for_unrolled (int i = 0; i < 2; i++) {
                places mean = blend_word(all, gray + 2 * CELLS * i, wide_shares[i]);
                totals[i] += sum_of_halves(mean);
            }
            blend_word(all, colour, shares);
        }
        NUMBERS(all, MEAN_PAST, x, y) = cells_of(lefts_of(totals) + rights_of(totals)) / 16;
    }
}
