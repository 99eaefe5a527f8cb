/* How the light has changed since the last frame, as a gain for each row. Mains bands, flicker, an
 * exposure step and a fade are all of that kind. The running mean is multiplied by it, so they are
 * neither taken for motion nor averaged away, and reach the result as they came.
 *
 * ROW_GAINS has the gain of each row of pixels, and then a row_fit for each row of cells. */

#define AGREEING 0.25f     /* of a row's cells must agree with a gain before it is believed */
#define GAIN_SPREAD 0.003f /* gains are smoothed over this share of the height, up and down */

typedef struct {
    float change; /* the gain less 1 */
    float weight; /* the inverse of its variance */
    float smooth;
} row_fit;

#define row_gains(all) number_at(all, ROW_GAINS, 0, 0)
#define row_fits(all) ((global row_fit *)(row_gains(all) + (all).height))

/* A least-squares fit that minds ever less the cells which disagree, since those have moved. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void fit_rows(PLANES_ARGUMENTS)
{
    SHARED float space[TOTALS_SPACE];
    planes all = PLANES;
    int y = get_group_id(1);
    float variance = coarse_noise(estimate, WHITE / 4) / 16;
    float change = 0, sharpness = 0, totals[TOTALS] = {0};
    for_rolled (int turn = 0; turn < 4; turn++) {
        floats products = 0, squares = 0, weights = 0;
        for_rolled (int x = ITEM * CHUNK; x < all.width / 4; x += GROUP_ITEMS * CHUNK) {
            floats past = load_floats(number_at(all, MEAN_PAST, x, y));
            floats step = load_floats(number_at(all, MEAN_NOW, x, y)) - past;
            floats off = step - change * past, weight = 1 / (1 + sharpness * off * off);
            weight *= weight;
            products += weight * past * step;
            squares += weight * past * past;
            weights += weight;
        }
        totals[0] = lane_total(products), totals[1] = lane_total(squares);
        totals[2] = lane_total(weights);
        total_over_group(totals, space);
        change = totals[0] / (totals[1] + 1);
        sharpness = (1 << 2 * turn) / (128 * variance + 8 * LEVEL * LEVEL);
    }
    float belief = clamp(8 * (totals[2] / (all.width / 4) - AGREEING), 0.0f, 1.0f);
    if (ITEM == 0)
        row_fits(all)[y] = (row_fit){belief * change, (totals[1] + 1) / variance};
}

/* Gains that noise alone explains would only make the picture flicker, and are left out. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void settle_gains(PLANES_ARGUMENTS)
{
    SHARED float space[TOTALS_SPACE];
    planes all = PLANES;
    global row_fit *fits = row_fits(all);
    int rows = all.height / 4;
    float reach = 1 + GAIN_SPREAD * height, totals[TOTALS] = {0};
    for_rolled (int y = ITEM; y < rows; y += GROUP_ITEMS) {
        float sum = 0, weights = 0, variance = 0;
        for_rolled (int i = max(y - (int)reach, 0); i <= min(y + (int)reach, rows - 1); i++) {
            float share = 1 - (i - y) * (i - y) * (1 / (reach * reach));
            sum += share * fits[i].weight * fits[i].change;
            weights += share * fits[i].weight;
            variance += share * share * fits[i].weight;
        }
        fits[y].smooth = sum / weights;
        totals[0] += fmin(sum * sum / variance, 40);
    }
    global_barrier();
    total_over_group(totals, space);
    float chance = 2 * rows / (totals[0] + 1), belief = fmax(1 - chance * chance, 0);
    for_rolled (int y = ITEM; y < rows; y += GROUP_ITEMS) {
        float own = fits[y].smooth;
        float above = fits[max(y - 1, 0)].smooth - own,
              below = fits[min(y + 1, rows - 1)].smooth - own;
        float4 changes = own + (float4)(3 * above, above, below, 3 * below) / 8;
        ((global float4 *)row_gains(all))[y] = 1 + belief * changes;
    }
}
