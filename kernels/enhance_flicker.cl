/* Finds the flicker of lamps on the mains, and the bands that a rolling shutter makes of it.
 *
 * Both scale whole rows, and follow a wave down the picture. Where they move or pulse, they show in
 * how far each row is from its own recent mean. Where the frame rate divides the lamp's, they stand
 * still, and show in the steps from one row to the next. Only what a wave explains is taken out, so
 * a moving person or camera leaves no streaks. */

#define LEAST_BANDS 2.3f /* fewer standing ones look like uneven light */
#define MEAN_SECONDS 0.5f

/* From 1 for a camera that has kept still, to 0 for one whose rows cannot be compared. */
INLINE float judge_stillness(global memory *state, float decay)
{
    float4 motion = 0;
    for_each_row (row)
        motion += state->motion[row];
    float2 drift = state->drift = decay * state->drift + motion.xy / (motion.zw + 200);
    state->travel = fmax(decay * state->travel, fabs(drift.x) / 2 + fabs(drift.y));
    return ramp(0.7f, 0.3f, state->travel);
}

/* Adds the changes to the swing. A sudden one is a switched lamp, unless it undoes the one before.
 * That is let through, and its steps are given. */
INLINE float add_changes(global memory *state, in_group profile *rows,
                         in_group const float *changes, float seconds, float frames)
{
    float total = 1e-6f, mean = 0, square = 0;
    for_each_row (row) {
        total += rows->weights[row];
        mean += rows->weights[row] * changes[row];
    }
    mean /= total;
    float usual = frames > 4 ? 0.03f + 2 * state->activity * seconds : 0.35f;
    float switched =
        fabs(mean) > usual && mean * state->last_change > -0.1f * mean * mean ? mean : 0;
    state->last_change = mean;
    for_each_row (row) {
        float change = changes[row] != 0 ? changes[row] - switched : 0;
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

INLINE void find_moving_bands(global memory *state, in_group profile *rows, in_group float *changes,
                              float seconds, float frames)
{
    float decay = fmin(ratio_of(-seconds / MEAN_SECONDS), 1 - 1 / frames);
    for_items (row, ROWS, 1) {
        float2 change = state->since_last[row];
        changes[row] = ramp(0.05f, 0.3f, change.y) * change.x;
        /* A row that was misjudged stays wrong until its mean has caught up. */
        float weight = change.y * change.y, lasting = frames > 2 ? decay : 0;
        rows->weights[row] = state->swing_weight[row] =
            fmin(weight, weight + (state->swing_weight[row] - weight) * lasting);
    }
    meet();
    float switched = ITEM == 0 ? add_changes(state, rows, changes, seconds, frames) : 0;
    find_wave(rows);
    if (ITEM == 0)
        state->risen = switched + settle_swing(state, rows, decay, judge_stillness(state, decay));
}

/* It takes less to believe in bands that were there before, or that are seen to creep. */
INLINE void find_standing_bands(global memory *state, in_group profile *rows, float seconds,
                                float frames)
{
    meet();
    for_items (row, ROWS, 1) {
        int next = row_within(row + 1);
        float2 change = state->to_next[row];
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
}

/* One work-group. `frames` counts this one too, and `seconds` have passed since the last. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void find_bands(global memory *state, float seconds, float frames)
{
    in_group profile rows;
    in_group float changes[ROWS];
    find_moving_bands(state, &rows, changes, seconds, frames);
    find_standing_bands(state, &rows, seconds, frames);
}
