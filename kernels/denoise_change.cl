/* Moves the running mean to where things are now, lights it as they are now, and finds how far
 * this frame is from it. All that reads the change closely does so here, while it is in a cache. */

#define MOVED 0.12f /* the doubt that a move adds */

/* The six weights of a cubic spline, for a place that is this far beyond the third sample. Fewer
 * would blur the running mean, which is moved again and again. */
INLINE float8 spline_weights(float beyond)
{
    float8 at = (float8)((float3)(beyond), (float3)(1 - beyond), 0, 0);
    return ((at * (float8)(19, -114, 247, 247, -114, 19, 0, 0) +
             (float8)(-45, 270, -453, -453, 270, -45, 0, 0)) *
                at +
            (float8)(26, -156, -3, -3, -156, 26, 0, 0)) *
               at * (1.0f / 209) +
           (float8)(0, 0, 1, 1, 0, 0, 0, 0);
}

/* A block's row is 16 samples of brightness, or 8 of each colour. */
INLINE int place_in_block(planes all, int column, bool colour)
{
    return column * CHUNK + (colour && column * CHUNK >= 8 ? all.pitch / 2 - 8 : 0);
}

#if CHUNK == 16
typedef short8 half_of_shorts __attribute__((aligned(2)));
#define HALF(all, place, second) (*(global half_of_shorts *)((place) + (second) * (all).pitch / 2))
#define load_block(load, all, place, colour)                                                       \
    ((colour) ? CONVERT(floats, (short16)(HALF(all, place, 0), HALF(all, place, 1))) : load(place))
#else
#define load_block(load, all, place, colour) load(place)
#endif

INLINE floats lit(floats past, float gain, bool colour)
{
    float low = colour ? -WHITE / 2 : 0;
    return kept_between(gain * past, low, low + WHITE);
}

/* Lights one chunk of the moved past, and makes its CHANGE. */
INLINE void subtract(planes all, global short *now, bool colour, floats moved, float gain)
{
    floats change = load_block(load_aligned, all, now, colour) - lit(moved, gain, colour);
    global short *place = now + distance_to(all, CHANGE);
#if CHUNK == 16
    if (colour) {
        short16 both = CONVERT(short16, nearest_of(change));
        HALF(all, place, 0) = both.lo, HALF(all, place, 1) = both.hi;
        return;
    }
#endif
    store_shorts(place, change);
}

INLINE floats interpolate_across(planes all, global const short *first, bool colour, float8 weights)
{
    floats sum = 0;
    for_unrolled (int i = 0; i < 6; i++)
        sum += ((float *)&weights)[i] * load_block(load_shorts, all, first + i, colour);
    return sum;
}

INLINE void find_change(planes all, int x, int y, float2 motion, bool colour)
{
    global const float *gains = row_gains(all) + y;
    if (colour)
        x /= 2, y /= 2, motion /= 2;
    for_columns (column) {
        global short *now = sample_at(all, NOW, colour, x + place_in_block(all, column, colour), y);
        global const short *past = now + distance_to(all, PAST);
        if (!VECTOR_LANES && motion.x == 0 && motion.y == 0) {
            for_rows (int row = 0; row < 16 >> colour; row++, now += all.pitch, past += all.pitch)
                subtract(all, now, colour, load_block(load_aligned, all, past, colour),
                         gains[row << colour]);
            continue;
        }
        float2 whole = rounded(motion - 0.5f);
        float8 across = spline_weights(motion.x - whole.x),
               down = spline_weights(motion.y - whole.y);
        past += ((int)whole.y - 2) * all.pitch + (int)whole.x - 2;
        floats rows[6] = {0};
        for_rolled (int row = -5; row < 16 >> colour; row++, past += all.pitch) {
            floats moved = 0;
            for_unrolled (int i = 0; i < 6; i++) {
                rows[i] = i < 5 ? rows[i + 1] : interpolate_across(all, past, colour, across);
                moved += ((float *)&down)[i] * rows[i];
            }
            if (row >= 0)
                subtract(all, now + row * all.pitch, colour, moved, gains[row << colour]);
        }
    }
}

/* A CPU reads memory fastest along whole rows. So it first makes the CHANGE of a row of blocks as
 * if none had moved, which also brings them into its cache. */
LARGE void subtract_unmoved(PLANES_ARGUMENTS, int y)
{
    planes all = PLANES;
    long past = distance_to(all, PAST), change = distance_to(all, CHANGE);
    for_rolled (int line = 0; line < 32; line++) {
        int colour = line >= 16, row = colour ? line / 2 - 8 : line;
        global short *now = sample_at(all, NOW, colour * (1 + line % 2), 0, (y >> colour) + row);
        float gain = row_gains(all)[y + (row << colour)];
        for_rolled (int x = 0; x < all.width >> colour; x += 32, now += 32) {
            for_unrolled (int picture = NOW; picture <= CHANGE; picture++)
                expect(now + distance_to(all, picture) + all.pitch);
            for_unrolled (int i = 0; i < 32; i += CHUNK)
                store_shorts(now + change + i, load_aligned(now + i) -
                                                   lit(load_aligned(now + past + i), gain, colour));
        }
    }
}

/* Items beyond the last block call it too, for the barriers, and do no `work`. */
LARGE void follow_block(PLANES_ARGUMENTS, int x, int y, bool work, SHARED float *space)
{
    planes all = PLANES;
    float2 motion = find_motion(all, estimate, x, y, space), in_cells = rounded(motion / 4);
    if (!work)
        return;
    if (!VECTOR_LANES || motion.x != 0 || motion.y != 0) {
        find_change(all, x, y, motion, false);
        find_change(all, x, y, motion, true);
    }
    for_rolled (int row = y / 4 + MEMBER; row < y / 4 + 4; row += TEAM) {
        global float *doubts = number_at(all, MOVED_DOUBT, x / 4, row);
        expect(doubts + 32);
        expect(number_at(all, DOUBT, x / 4 + 32, row));
        *(global float4 *)doubts =
            load_float4(number_at(all, DOUBT, x / 4 + (int)in_cells.x, row + (int)in_cells.y)) +
            (motion.x != 0 || motion.y != 0 ? MOVED : 0);
    }
}

/* CHANGE_SUMS are squared changes, scaled so that white noise gives its variance. */
enum { OF_PAIRS, OF_CELL, OF_COLOUR };

/* Of each word's two samples, and the two below them. */
INLINE places sum_of_four(planes all, global const short *first)
{
    return sum_of_halves(*WORDS(first)) + sum_of_halves(*WORDS(first + all.pitch));
}

LARGE void sum_changes(PLANES_ARGUMENTS, int x, int y)
{
    planes all = PLANES;
    cells sums[3] = {0}, whole = 0;
    for_unrolled (int i = 0; i < 2; i++) {
        global const short *gray = sample_at(all, CHANGE, 0, 4 * x, 4 * y + 2 * i);
        places fours[] = {sum_of_four(all, gray), sum_of_four(all, gray + 2 * CELLS)};
        cells left = cells_of(lefts_of(fours)), right = cells_of(rights_of(fours));
        sums[OF_PAIRS] += (left * left + right * right) / 16;
        whole += left + right;

        cells colour = cells_of(sum_of_four(all, sample_at(all, CHANGE, 1 + i, 2 * x, 2 * y)));
        sums[OF_COLOUR] += colour * colour / 8;
    }
    sums[OF_CELL] = whole * whole / 16;
    for_unrolled (int i = 0; i < 3; i++) {
        NUMBERS(all, CHANGE_SUMS + i, x, y) = sums[i];
        /* The outermost cells' neighbours. */
        if (x == 0) {
            *number_at(all, CHANGE_SUMS + i, -1, y) = 0;
            *number_at(all, CHANGE_SUMS + i, all.width / 4, y) = 0;
        }
    }
}

/* Every `spacing` blocks of the frame one reports its noise, each frame other ones. Gives that
 * report's number, or -1. */
INLINE int report_number(int x, int y, int width, int age, int reports, int spacing)
{
    int column = x / 16 - BORDER / 16, row = y / 16 - BORDER / 16;
    int block = row * (width / 16) + column - age % spacing, number = block / spacing;
    bool in_frame = column >= 0 && column < width / 16 && block >= 0;
    return in_frame && number * spacing == block && number < reports ? number : -1;
}

/* A work-group takes `span` pixels of a row of blocks. A first frame has no past, and only reports
 * its noise. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void follow(PLANES_ARGUMENTS, int span, int age, int reports,
                                              int spacing)
{
    SHARED float space[TOTALS_SPACE];
    SHARED float4 parts[GROUP_ITEMS / TEAM][BLOCK_PARTS];
    int left = span * get_group_id(0), right = min(left + span, padded_width),
        y = 16 * get_group_id(1);
    if (VECTOR_LANES && age > 0)
        subtract_unmoved(PASS_PLANES, y);
    for_rolled (int first = left; first < right; first += 16 * GROUP_ITEMS / TEAM) {
        int x = first + ITEM / TEAM * 16,
            number = report_number(x, y, width, age, reports, spacing);
        if (age > 0)
            follow_block(PASS_PLANES, min(x, right - 16), y, x < right, space);
        global_barrier();
        if (number >= 0)
            measure_parts(PASS_PLANES, x, y, parts[ITEM / TEAM]);
        group_barrier();
        if (number >= 0 && MEMBER == 0) {
            float doubt = age > 0 ? *number_at(PLANES, MOVED_DOUBT, x / 4 + 2, y / 4 + 2) : 0;
            report(estimate->reports[number], parts[ITEM / TEAM], lesser(doubt, 1.0f), age);
        }
    }
    for_rolled (int row = y / 4; row < y / 4 + 4 && age > 0; row++)
        for_items (i, (right - left) / 4, CELLS)
            sum_changes(PASS_PLANES, left / 4 + i, row);
}
