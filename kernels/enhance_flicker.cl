/* Finds the flicker of lamps on the mains, and the bands that a rolling shutter makes of it.
 *
 * Both scale whole rows, and follow a wave down the picture. Where they move or pulse, they show in
 * how far each row is from its own recent mean. Where the frame rate divides the lamp's, they stand
 * still, and show in the steps from one row to the next. Only what a wave explains is taken out, so
 * a moving person or camera leaves no streaks. */

/* In waves for each height of the picture. Fewer than LEAST_BANDS look like uneven light. */
#define FREQUENCIES 64
#define LOWEST_FREQUENCY 0.5f
#define FREQUENCY_STEP 0.15f
#define LEAST_BANDS 1.8f

#define MEAN_SECONDS 0.5f

typedef struct {
    float values[ROWS], weights[ROWS]; /* what is to be explained */
    float mean, level;                 /* of the values, and the middle line of the wave */
    float wave[ROWS], sums[ROWS];      /* the wave about that line, and the same added up */
    float frequency, fit;              /* `fit` is the share of the variance that it explains */
    float explained[FREQUENCIES];
} profile;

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

typedef struct {
    cells cosine, sine;           /* the wave's two parts */
    cells level, explained;       /* its middle line, and the variance that it accounts for */
    cells turn_cosine, turn_sine; /* of half the angle from one row to the next */
} waves;

/* Weighted least squares for LANES frequencies. The weights add up to 1, and the values to 0.
 */
LARGE void fit_waves(in_group const profile *rows, cells frequencies, waves *found)
{
    /* These series are good to 20 waves. */
    cells angle = frequencies * (M_PI_F / ROWS), square = angle * angle;
    cells half_sine = angle * (1 - square / 6 * (1 - square / 20 * (1 - square / 42)));
    cells half_cosine = 1 - square / 2 * (1 - square / 12 * (1 - square / 30 * (1 - square / 56)));
    cells turn_cosine = 1 - 2 * half_sine * half_sine, turn_sine = 2 * half_sine * half_cosine;

    cells c = 1, s = 0, mean_c = 0, mean_s = 0, cc = 0, cs = 0, vc = 0, vs = 0;
    for_each_row (row) {
        cells weighed_c = rows->weights[row] * c, weighed_s = rows->weights[row] * s;
        mean_c += weighed_c, mean_s += weighed_s;
        cc += weighed_c * c, cs += weighed_c * s;
        vc += weighed_c * rows->values[row], vs += weighed_s * rows->values[row];
        cells next = c * turn_cosine - s * turn_sine;
        s = s * turn_cosine + c * turn_sine, c = next;
    }
    cells ss = 1.002f - cc - mean_s * mean_s;
    cc += 0.002f - mean_c * mean_c, cs -= mean_c * mean_s;
    cells determinant = cc * ss - cs * cs;
    cells cosine = (vc * ss - vs * cs) / determinant, sine = (vs * cc - vc * cs) / determinant;
    *found =
        (waves){cosine,      sine,     -cosine * mean_c - sine * mean_s, cosine * vc + sine * vs,
                half_cosine, half_sine};
}

/* Moves the wave of this frequency from the values to `wave`. */
LARGE float take_wave(in_group profile *rows, float frequency)
{
    waves found;
    fit_waves(rows, frequency, &found);
    float a = LANE(found.cosine, 0), b = LANE(found.sine, 0), c = 1, s = 0;
    float half_cosine = LANE(found.turn_cosine, 0), half_sine = LANE(found.turn_sine, 0);
    float turn_cosine = 1 - 2 * half_sine * half_sine, turn_sine = 2 * half_sine * half_cosine;
    for_each_row (row) {
        float wave = a * c + b * s;
        rows->values[row] -= wave + LANE(found.level, 0);
        rows->wave[row] += wave;
        rows->sums[row] += ((a * s - b * c) * half_cosine / half_sine - wave) / 2;
        float next = c * turn_cosine - s * turn_sine;
        s = s * turn_cosine + c * turn_sine, c = next;
    }
    rows->level += LANE(found.level, 0);
    return LANE(found.explained, 0);
}

/* Gives the variance. */
INLINE float centre_values(in_group profile *rows)
{
    float total = 0, mean = 0, variance = 0;
    for_each_row (row)
        total += rows->weights[row] += 1e-6f;
    for_each_row (row)
        mean += rows->values[row] * (rows->weights[row] /= total);
    for_each_row (row) {
        float value = rows->values[row] -= mean;
        variance += rows->weights[row] * value * value;
        rows->wave[row] = rows->sums[row] = 0;
    }
    rows->mean = rows->level = mean;
    return variance;
}

INLINE float best_frequency(in_group const profile *rows)
{
    in_group const float *explained = rows->explained;
    int best = 1;
    for_rolled (int i = 2; i < FREQUENCIES - 1; i++)
        best = explained[i] > explained[best] ? i : best;
    float bend = 2 * explained[best] - explained[best - 1] - explained[best + 1];
    float shift = (explained[best + 1] - explained[best - 1]) / (2 * greater(bend, 1e-20f));
    return LOWEST_FREQUENCY + FREQUENCY_STEP * (best + lesser(greater(shift, -1.0f), 1.0f));
}

/* The whole work-group calls it, and the first item gets the result. A lamp's light is no pure
 * sine, so the second harmonic is taken too. Variance below `noise` is not worth explaining. */
INLINE void find_wave(in_group profile *rows, float noise)
{
    meet();
    float variance = ITEM == 0 ? centre_values(rows) : 0;
    meet();
    for_items (first, FREQUENCIES, LANES) {
        waves found;
        fit_waves(rows, LOWEST_FREQUENCY + FREQUENCY_STEP * cells_of(places_from(first)), &found);
        CELLS_AT(in_group, rows->explained + first) = found.explained;
    }
    meet();
    if (ITEM == 0) {
        rows->frequency = best_frequency(rows);
        float first = take_wave(rows, rows->frequency);
        float second = rows->frequency > 1 ? take_wave(rows, 2 * rows->frequency) : 0;
        rows->fit = (first + lesser(second, first / 4)) / (variance + noise * noise);
    }
}

/* Lets each row's mean catch up, and sets the bands. Gives the steps by which the mean light rose.
 * Flicker never rests, so a change that has stopped is taken for a switched lamp and let through.
 */
INLINE float settle_swing(global memory *state, in_group const profile *rows, float speed,
                          float decay, float seconds)
{
    float square = 0, risen = 0;
    for_each_row (row)
        square += rows->weights[row] * state->swing[row] * state->swing[row];
    state->activity = fmax(state->activity * ratio_of(-seconds / 0.08f), speed);
    float kept = fmin(decay, state->activity / (3 * sqrt(square) + 1e-6f));
    float trust = ramp(0.5f, 0.8f, rows->fit);
    float spared = (decay - kept) * trust * ramp(LEAST_BANDS - 0.3f, LEAST_BANDS, rows->frequency);
    for_each_row (row) {
        float wave = rows->wave[row], before = state->swing[row];
        state->swing[row] = kept * before + spared * wave;
        state->bands[row] =
            kept * (rows->mean + trust * (rows->level + wave - rows->mean)) + spared * wave;
        risen += rows->weights[row] * (before - state->swing[row]);
    }
    return risen;
}

/* `frames` counts this one too. The first item gets what settle_swing() gives. */
INLINE float find_moving_bands(global memory *state, in_group profile *rows,
                               in_group float *changes, float seconds, float frames)
{
    float decay = fmin(ratio_of(-seconds / MEAN_SECONDS), 1 - 1 / frames);
    for_rows (row) {
        float2 change = compare_rows(state->last_luma[row], state->luma[row], 2.5f);
        float sure = ramp(0.05f, 0.3f, change.y), weight = change.y * change.y;
        changes[row] = frames > 1 ? sure * change.x : 0;
        rows->values[row] = state->swing[row] += changes[row];
        /* A row that was misjudged stays wrong until its mean has caught up. */
        float lasting = frames > 2 ? decay : 0;
        rows->weights[row] = state->swing_weight[row] =
            fmin(weight, weight + (state->swing_weight[row] - weight) * lasting);
    }
    find_wave(rows, 0.002f);
    if (ITEM != 0)
        return 0;
    float square = 0;
    for_each_row (row)
        square += rows->weights[row] * changes[row] * changes[row];
    return settle_swing(state, rows, sqrt(square) / seconds, decay, seconds);
}

INLINE void find_standing_bands(global memory *state, in_group profile *rows, float seconds,
                                float frames)
{
    meet();
    for_rows (row) {
        int next = row_within(row + 1);
        float2 change = compare_rows(state->luma[row], state->luma[next], 1);
        rows->values[row] = change.x - (state->bands[next] - state->bands[row]);
        rows->weights[row] = next > row ? change.y * change.y : 0;
    }
    find_wave(rows, 0.002f);
    if (ITEM == 0) {
        float doubt = 0.2f * (1 - state->still_trust);
        float trust = ramp(0.35f + doubt, 0.55f + doubt, rows->fit) *
                      ramp(LEAST_BANDS - 0.3f, LEAST_BANDS, rows->frequency);
        state->still_trust += (trust - state->still_trust) * fmin(fmax(seconds, 1 / frames), 1.0f);
        for_each_row (row)
            state->bands[row] += trust * rows->sums[row];
    }
    meet();
}
