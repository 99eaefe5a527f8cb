/* Where each block was in the running mean.
 *
 * A search among the cells' means guesses the motion. Steps along the gradient (Lucas and Kanade)
 * refine that to a fraction of a pixel. Some place always matches the noise a little better, so a
 * block stays where it is unless moving it gains more than noise can. Prices and gains are squared
 * differences, in units of the coarse noise. */

#define for_rows _Pragma("unroll 4") for

#define SEARCH 16         /* places across and down, a cell apart */
#define STILL_ENOUGH 6.0f /* noise alone gives 4 and a little more */
#define CELL_PRICE 0.5f
#define MOTION_PRICE 16.0f
#define DAMPING 0.04f

INLINE floats lane_numbers(void)
{
    floats numbers;
    for_unrolled (int i = 0; i < CHUNK; i++)
        ((float *)&numbers)[i] = i;
    return numbers;
}

/* The squared differences of 8x8 cells from CHUNK places of the past, side by side. */
INLINE floats mismatches(planes all, int x, int y, int past_x, int past_y)
{
    floats sums[8] = {0}; /* A sum that waited for each product would leave a CPU half idle. */
    for_rolled (int row = 0; row < 8; row++) {
        global const float *now = number_at(all, MEAN_NOW, x, y + row);
        global const float *past = number_at(all, MEAN_PAST, past_x, past_y + row);
        float gain = row_gains(all)[4 * (y + row) + 2];
        for_unrolled (int i = 0; i < 8; i++) {
            floats off = gain * load_floats(past + i) - now[i];
            sums[i] += off * off;
        }
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

INLINE float mismatch_in_place(planes all, int x, int y)
{
    float8 sums = 0;
    for_unrolled (int row = y, i = 0; i < 8; i++, row++) {
        float8 off =
            row_gains(all)[4 * row + 2] * *(global float8 *)number_at(all, MEAN_PAST, x, row) -
            *(global float8 *)number_at(all, MEAN_NOW, x, row);
        sums += off * off;
    }
    return dot(sums.lo + sums.hi, (float4)(1));
}

#define guess_at(all, x, y) ((global int2 *)number_at(all, GUESSES, 0, (y) / 32) + (x) / 32)

/* Of this item's share of the places. A place's number is in the lowest bits of its cost. */
INLINE uint least_cost(planes all, int x, int y, int left, int top, float price)
{
    uint best = UINT_MAX;
    chunk least = UINT_MAX;
    for_rolled (int i = ITEM % SEARCHERS; i < SEARCH * SEARCH / CHUNK; i += SEARCHERS) {
        int row = i * CHUNK / SEARCH, column = i * CHUNK % SEARCH;
        floats across = column + lane_numbers();
        floats cost = mismatches(all, x, y, left + column, top + row) +
                      price * (fabs(across + (left - x)) + abs(top + row - y));
        least = min(least, as_chunk(cost) & ~0xffU | as_chunk(nearest_of(across)) + SEARCH * row);
    }
    for_unrolled (int i = 0; i < CHUNK; i++)
        best = min(best, WORD(least, i));
    return best;
}

/* Whether average() found all of this block to be room that will be hidden. */
INLINE bool was_hidden(planes all, int x, int y)
{
    float4 left = 0;
    for_unrolled (int row = 0; row < 4; row++) {
        expect(number_at(all, NOISE_LEFT, x / 4 + 32, y / 4 + row));
        left += load_float4(number_at(all, NOISE_LEFT, x / 4, y / 4 + row));
    }
    return left.x + left.y + left.z + left.w == 0;
}

/* SEARCHERS work-items take 8x8 cells. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void search(PLANES_ARGUMENTS)
{
    SHARED uint bests[GROUP_ITEMS];
    planes all = PLANES;
    int y = 8 * get_group_id(1), top = clamp(y - SEARCH / 2, 0, all.height / 4 - 7 - SEARCH);
    for_spans (first, 8 * GROUP_ITEMS / SEARCHERS, all.width / 4) {
        int wanted = first + ITEM / SEARCHERS * 8, x = min(wanted, all.width / 4 - 8);
        int left = clamp(x - SEARCH / 2, 0, all.width / 4 - 7 - SEARCH);
        float unit = coarse_noise(estimate, *number_at(all, MEAN_NOW, x + 4, y + 4));
        bool hidden = true;
        for_unrolled (int i = 0; i < 4; i++)
            hidden &= was_hidden(all, 4 * x + i % 2 * 16, 4 * y + i / 2 * 16);
        bool still = hidden || mismatch_in_place(all, x, y) < STILL_ENOUGH * unit;
        uint best = bests[ITEM] = still ? 0 : least_cost(all, x, y, left, top, CELL_PRICE * unit);
        group_barrier();
        if (ITEM % SEARCHERS == 0 && x == wanted) {
            for (int i = 1; i < SEARCHERS && !still; i++)
                best = min(best, bests[ITEM + i]);
            *guess_at(all, 4 * x, 4 * y) =
                still ? 0 : 4 * (int2)(left + best % SEARCH - x, top + best / SEARCH % SEARCH - y);
        }
        group_barrier();
    }
}

/* How well a block matches the past at a whole offset, and what a further step should gain. */
typedef struct {
    float2 offset, step;
    float mismatch, gain;
} match;

/* All items call it, for its barriers, but only those that are `trying` get a result. */
INLINE match try_offset(planes all, int x, int y, float2 offset, bool trying, SHARED float *space)
{
    floats sums[TOTALS] = {0};
    for_columns (column) {
        if (!trying)
            break;
        global const short *now = sample_at(all, NOW, 0, x + column * CHUNK, y);
        global const short *past =
            sample_at(all, PAST, 0, x + column * CHUNK + (int)offset.x, y + (int)offset.y);
        floats above = load_shorts(past - all.pitch), middle = load_shorts(past);
        for_rows (int row = 0; row < 16; row++, now += all.pitch, past += all.pitch) {
            floats below = load_shorts(past + all.pitch), down = below - above;
            floats across = load_shorts(past + 1) - load_shorts(past - 1);
            floats off = load_aligned(now) - row_gains(all)[y + row] * middle;
            sums[0] += off * off, sums[1] += across * off, sums[2] += down * off;
            sums[3] += across * across, sums[4] += across * down, sums[5] += down * down;
            above = middle, middle = below;
        }
    }
    float totals[TOTALS];
    for_unrolled (int i = 0; i < TOTALS; i++)
        totals[i] = lane_total(sums[i]);
    total_over_team(totals, space);
    /* The differences span two pixels, so they are twice the gradient. */
    float damping = 4 * DAMPING * totals[0] + 1, mixed = totals[4];
    float2 pull = (float2)(totals[1], totals[2]), own = (float2)(totals[3], totals[5]) + damping;
    float2 step = (own.yx * pull - mixed * pull.yx) * (2 / fmax(own.x * own.y - mixed * mixed, 1));
    return (match){offset, step, totals[0], (step.x * pull.x + step.y * pull.y) / 2};
}

INLINE float2 rounded(float2 value)
{
    return as_float2(as_int2(value + 0x1.8p23f)) - 0x1.8p23f;
}

INLINE float2 within_bounds(float2 value, float2 low, float2 high)
{
    value = greater(value, low);
    return lesser(value, high);
}

/* From the block at this place to where it was. */
INLINE float2 find_motion(planes all, global const noise *estimate, int x, int y,
                          SHARED float *space)
{
    float2 place = (float2)(x, y);
    float2 low = 8 - place, high = (float2)(all.width, all.height) - 24 - place;
    int2 guess = *guess_at(all, x, y);
    bool inside = low.x < 0 && low.y < 0 && high.x > 0 && high.y > 0;
    bool trying = inside && (guess.x || guess.y || !was_hidden(all, x, y));
    float price = MOTION_PRICE * estimate->tolerance *
                  coarse_noise(estimate, *number_at(all, MEAN_NOW, x / 4 + 2, y / 4 + 2));
    float2 next = 0, motion = 0;
    float still = 0;
    match best = {0};
    for_rolled (int turn = 0; turn < 3 && (trying || !VECTOR_LANES); turn++) {
        match tried = try_offset(all, x, y, next, trying, space);
        if (!trying)
            continue;
        bool guessed = turn == 1 && (guess.x || guess.y);
        if (turn == 0)
            still = tried.mismatch;
        if (turn == 0 || tried.mismatch < best.mismatch - (guessed ? 2 * price : 0))
            best = tried;
        motion = within_bounds(best.offset + within_bounds(best.step, -2, 2), low, high);
        next = turn == 0 && (guess.x || guess.y)
                   ? within_bounds((float2)(guess.x, guess.y), low, high)
                   : rounded(motion);
        trying = next.x != best.offset.x || next.y != best.offset.y;
    }
    return inside && best.mismatch - best.gain < still - price ? motion : 0;
}
