/* Finds the wave that best explains a value for each row of cells. */

/* In waves for each height of the picture. */
#define FREQUENCIES 64
#define LOWEST_FREQUENCY 0.5f
#define FREQUENCY_STEP 0.15f

#define NOISE 0.002f /* values that stray less are not worth explaining */

typedef struct {
    float values[ROWS], weights[ROWS]; /* what is to be explained */
    float mean, level;                 /* of the values, and the middle line of the wave */
    float wave[ROWS], sums[ROWS];      /* the wave about that line, and the same added up */
    float frequency, fit;              /* `fit` is the share of the variance that it explains */
    float explained[FREQUENCIES];
} profile;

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
LARGE float centre_values(in_group profile *rows)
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

/* A lamp's light is no pure sine, so the second harmonic is taken too, as far as it can be told
 * from the picture. Gives the variance that they explain. */
INLINE float take_harmonics(in_group profile *rows)
{
    float first = take_wave(rows, rows->frequency);
    return first +
           (rows->frequency > 1 ? fmin(take_wave(rows, 2 * rows->frequency), first / 4) : 0);
}

/* The whole work-group calls it, and the first item gets the result. */
INLINE void find_wave(in_group profile *rows)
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
        rows->fit = take_harmonics(rows) / (variance + NOISE * NOISE);
    }
}

/* After find_wave(), for one item. Rows that the wave missed, such as a shelf's, count less. */
INLINE void refit_without_outliers(in_group profile *rows)
{
    float miss = 1e-5f;
    for_each_row (row)
        miss += rows->weights[row] * fabs(rows->values[row]);
    for_each_row (row) {
        float off = rows->values[row] / miss;
        rows->weights[row] /= 1 + off * off;
        rows->values[row] += rows->wave[row];
    }
    centre_values(rows);
    take_harmonics(rows);
}
