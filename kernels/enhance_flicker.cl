/* Finds the flicker of lamps on the mains, and the bands that a rolling shutter makes of it.
 *
 * Both scale whole rows, and follow a wave down the picture. Where they move or pulse, they show in
 * how far each row is from its own recent mean. Where the frame rate divides the lamp's, they stand
 * still, and show in the steps from one row to the next. Only what a wave explains is taken out, so
 * a moving person or camera leaves no streaks. */

#define LEAST_BANDS 2.3f /* fewer standing ones look like uneven light */
#define MEAN_SECONDS 0.5f

/* The steps from one row of cells to another, by the cells that agree best, and as `.y` the share
 * of those. Cells of 0 do not count. */
LARGE float2 compare_rows(global const float *from, global const float *to, float tolerance)
{
    float ratio = 1, agreement = 0, slack = 1000;
    for_rolled (int turn = 0; turn < 5; turn++) {
        cells before = 0, after = 0, agreeing = 0;
        for_columns (x) {
            cells a = cells_at(from + x), b = cells_at(to + x), both = a + b;
            cells allowed = (both * 0.003f + 1) * (tolerance * slack), miss = b - a * ratio;
            cells weight = allowed * allowed / (allowed * allowed + miss * miss);
            weight = where(a * b > 0, weight * weight);
            before += weight * a;
            after += weight * b;
            agreeing += weight * held_to(both * 0.02f, 0, 1);
        }
        ratio = (total_of(after) + 1e-3f) / (total_of(before) + 1e-3f);
        agreement = total_of(agreeing) / COLUMNS;
        slack = turn ? greater(slack * 0.35f, 1.0f) : 9;
    }
    return (float2)(steps_of(ratio), agreement);
}

/* How far the room's edges in a row have moved across and down since the last frame, in cells and
 * added up, and then how many there are of each. `ratio` is what the row's light has done. */
LARGE float4 measure_motion(global const memory *state, int row, float ratio)
{
    cells moved[2] = {0}, edges[2] = {0};
    int reach[2] = {1, row > 0 && row < ROWS - 1 ? SIDE + COLUMNS + SIDE : 0};
    for_columns (x) {
        global const float *now = &state->luma[row][x], *last = &state->last_luma[row][x];
        cells change = cells_at(now) - ratio * cells_at(last);
        places counts = most_around(&state->people, row, x,
                                    2)<0.3f & cells_at(&state->last_people[row][x]) < 0.3f &
                                       cells_at(now) * cells_at(last)> 0;
        for_unrolled (int i = 0; i < 2; i++) {
            cells slope = (cells_at(now + reach[i]) - cells_at(now - reach[i]) +
                           ratio * (cells_at(last + reach[i]) - cells_at(last - reach[i]))) /
                          4;
            cells least = 2 + 0.04f * cells_at(now);
            places is_edge = counts & slope * slope > least * least;
            moved[i] += where(is_edge, held_to(change / slope, -1, 1));
            edges[i] += where(is_edge, 1);
        }
    }
    return (float4)(total_of(moved[0]), total_of(moved[1]), total_of(edges[0]), total_of(edges[1]));
}

typedef struct {
    float steps[ROWS]; /* since the last frame */
    float4 motion[ROWS];
} changes;

/* From 1 for a camera that has kept still, to 0 for one whose rows cannot be compared. */
INLINE float judge_stillness(global memory *state, in_group const changes *found, float decay)
{
    float4 motion = 0;
    for_each_row (row)
        motion += found->motion[row];
    float2 drift = state->drift = decay * state->drift + motion.xy / (motion.zw + 200);
    state->travel = fmax(decay * state->travel, fabs(drift.x) / 2 + fabs(drift.y));
    return ramp(0.7f, 0.3f, state->travel);
}

/* Adds the changes to the swing. A sudden one is a switched lamp, unless it undoes the one before.
 * That is let through, and its steps are given. */
INLINE float add_changes(global memory *state, in_group profile *rows,
                         in_group const changes *found, float seconds, float frames)
{
    float total = 1e-6f, mean = 0, square = 0;
    for_each_row (row) {
        total += rows->weights[row];
        mean += rows->weights[row] * found->steps[row];
    }
    mean /= total;
    float usual = frames > 4 ? 0.03f + 2 * state->activity * seconds : 0.35f;
    float switched =
        fabs(mean) > usual && mean * state->last_change > -0.1f * mean * mean ? mean : 0;
    state->last_change = mean;
    for_each_row (row) {
        float change = found->steps[row] != 0 ? found->steps[row] - switched : 0;
        square += rows->weights[row] * change * change;
        rows->values[row] = state->swing[row] += change;
    }
    state->activity =
        fmax(state->activity * ratio_of(-seconds / 0.08f), sqrt(square / total) / seconds);
    return switched;
}

/* Lets each row's mean catch up, and sets the bands. Gives the steps by which the mean light rose.
 * Flicker never rests, so a change that has stopped is let through, unless it looks like bands. */
INLINE float settle_swing(global memory *state, in_group const profile *rows, float decay,
                          float stillness)
{
    float square = 0, risen = 0;
    for_each_row (row)
        square += rows->weights[row] * state->swing[row] * state->swing[row];
    float kept = fmin(decay, state->activity / (3 * sqrt(square) + 1e-6f));
    /* No camera swings to and fro several times a second. */
    stillness = fmax(stillness, ramp(12, 20, state->activity / (sqrt(square) + 1e-6f)));
    float trust = ramp(0.5f, 0.8f, rows->fit);
    float banded = trust * ramp(LEAST_BANDS - 0.5f, LEAST_BANDS - 0.2f, rows->frequency);
    state->moving_frequency = banded * stillness > 0.5f ? rows->frequency : 0;
    for_each_row (row) {
        float spared = (decay - kept) * banded * rows->wave[row], before = state->swing[row];
        float explained = rows->mean + trust * (rows->level + rows->wave[row] - rows->mean);
        state->swing[row] = kept * before + spared;
        state->bands[row] = stillness * (kept * explained + spared);
        risen += rows->weights[row] * (before - state->swing[row]);
    }
    return stillness * risen;
}

/* `frames` counts this one too. The first item gets the steps by which the mean light rose. */
INLINE float find_moving_bands(global memory *state, in_group profile *rows,
                               in_group changes *found, float seconds, float frames)
{
    float decay = fmin(ratio_of(-seconds / MEAN_SECONDS), 1 - 1 / frames);
    for_items (row, ROWS, 1) {
        float2 change = compare_rows(state->last_luma[row], state->luma[row], 2.5f);
        found->steps[row] = ramp(0.05f, 0.3f, change.y) * change.x;
        found->motion[row] = measure_motion(state, row, ratio_of(change.x));
        /* A row that was misjudged stays wrong until its mean has caught up. */
        float weight = change.y * change.y, lasting = frames > 2 ? decay : 0;
        rows->weights[row] = state->swing_weight[row] =
            fmin(weight, weight + (state->swing_weight[row] - weight) * lasting);
    }
    meet();
    float switched = ITEM == 0 ? add_changes(state, rows, found, seconds, frames) : 0;
    find_wave(rows);
    if (ITEM != 0)
        return 0;
    return switched + settle_swing(state, rows, decay, judge_stillness(state, found, decay));
}

/* It takes less to believe in bands that were there before, or that are seen to creep. */
INLINE void find_standing_bands(global memory *state, in_group profile *rows, float seconds,
                                float frames)
{
    meet();
    for_items (row, ROWS, 1) {
        int next = row_within(row + 1);
        float2 change = compare_rows(state->luma[row], state->luma[next], 1);
        rows->values[row] = change.x - (state->bands[next] - state->bands[row]);
        rows->weights[row] = next > row ? change.y * change.y : 0;
    }
    find_wave(rows);
    if (ITEM == 0) {
        bool creeping = fabs(rows->frequency - state->moving_frequency) < 0.25f;
        float least_fit = creeping ? 0.2f : 0.56f - 0.26f * state->standing_trust;
        float trust = ramp(least_fit, least_fit + 0.18f, rows->fit) *
                      ramp(LEAST_BANDS - 0.3f, LEAST_BANDS, rows->frequency);
        state->standing_trust +=
            (trust - state->standing_trust) * fmin(fmax(seconds, 1 / frames), 1.0f);
        if (trust > 0)
            refit_without_outliers(rows);
        for_each_row (row)
            state->bands[row] += trust * rows->sums[row];
    }
    meet();
}
