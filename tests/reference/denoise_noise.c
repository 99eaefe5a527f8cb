/* The twin of kernels/denoise_noise.cl. */
#include "reference/denoise_model.h"

enum { BINS = 96, REPORTS = 1280 };

/* The kernels' bins are of variances in their own units, in which a level is 32 times the root of
 * 3. Each doubling has four bins of equal width. */
static const double first_bin = 64.0 / 3072;

struct report {
    double bands[BANDS];
    int shade;
    bool changed;
};

struct peak {
    double variance;
    int last_bin, reports;
    bool sure;
};

static int bin_of(double variance)
{
    int doublings;
    double fraction = frexp(fmax(variance / first_bin, 1), &doublings);
    return min_int(4 * (doublings - 1) + (int)(8 * fraction) - 4, BINS - 1);
}

static double variance_of(int bin)
{
    return ldexp(first_bin * (1.125 + bin % 4 / 4.0), bin / 4);
}

/* Adds `weight` times the variances of the bands of 8x8 samples. */
static void add_bands(struct plane plane, int left, int top, bool still, double weight,
                      double bands[3])
{
    for (int band = FINE; band <= (still ? MIDDLE : COARSE); band++) {
        int side = 1 << band, count = 64 >> 2 * band;
        for (int y = top; y < top + 8; y += side) {
            for (int x = left; x < left + 8; x += side) {
                double around = denoise_mean(plane, x & -2 * side, y & -2 * side, 2 * side);
                bands[band] += weight * square(side * (denoise_mean(plane, x, y, side) - around)) /
                               (0.75 * count);
            }
        }
    }
    double diagonal = denoise_mean(plane, left, top, 4) +
                      denoise_mean(plane, left + 4, top + 4, 4) -
                      2 * denoise_mean(plane, left, top, 8);
    bands[COARSE] += still ? weight * square(4 * diagonal) : 0;
}

static struct report report_of(const struct plane planes[3], int x, int y, bool still,
                               double weight)
{
    struct report report = {0};
    for (int i = 0; i < 4; i++)
        add_bands(planes[0], x + i % 2 * 8, y + i / 2 * 8, still, weight / 4, report.bands);
    for (int i = 1; i < 3; i++)
        add_bands(planes[i], x / 2, y / 2, still, weight / 2, report.bands + COLOUR);
    return report;
}

static struct report measure_block(const struct denoise_model *model, int x, int y)
{
    double weight = 1 / (1 + fmin(*at(model->moved_doubt, x / 4 + 2, y / 4 + 2), 1));
    struct report report = report_of(model->now, x, y, true, 1);
    struct report change = report_of(model->change, x, y, false, weight);
    if (model->age > 0 && change.bands[MIDDLE] < 1.5 * report.bands[MIDDLE])
        report = change;
    else
        report.bands[MIDDLE] = fmin(report.bands[MIDDLE], 4 * report.bands[FINE]);
    report.shade = (int)shade_of(denoise_mean(model->now[0], x, y, 16));
    double whole = (12 * change.bands[MIDDLE] + 3 * change.bands[COARSE]) / 16 +
                   4 * weight * square(denoise_mean(model->change[0], x, y, 16));
    for (int i = 1; i < 3; i++)
        whole += 16 * weight * square(denoise_mean(model->change[i], x / 2, y / 2, 8));
    report.changed = whole > 4 * (model->by_shade[report.shade] + 1);
    return report;
}

static struct peak find_peak(const int counts[BINS], int enough)
{
    int total = 0, bin = 1;
    for (int i = 1; i < BINS; i++)
        total += counts[i];
    if (total + counts[0] < enough)
        return (struct peak){.variance = -1};
    for (int seen = counts[1]; 8 * seen < total; seen += counts[bin])
        bin++;
    struct peak peak = {.last_bin = min_int(bin + 5, BINS - 1)};
    for (int i = 1; i <= peak.last_bin; i++) {
        peak.reports += counts[i];
        peak.variance += counts[i] * variance_of(i);
    }
    peak.variance /= max_int(peak.reports, 1);
    peak.sure = total >= enough && 5 * peak.reports > 2 * total && peak.variance < 900;
    return peak.sure || 16 * counts[0] < total ? peak : (struct peak){0};
}

static double variance_in(const struct peak peaks[SHADES], int shade, double latitude)
{
    bool spotless = false;
    for (int other = 0; other < SHADES; other++)
        spotless |= peaks[other].variance == 0;
    double least = INFINITY, nearest = 0, gap = SHADES;
    for (int other = 0; other < SHADES; other++) {
        double apart = fabs((double)other - shade), variance = peaks[other].variance;
        if (variance <= 0 || (spotless && !peaks[other].sure))
            continue;
        nearest = apart < gap ? variance : nearest;
        gap = fmin(gap, apart);
        if (other > 0 && other < SHADES - 1)
            least = fmin(least, variance * (1 + latitude * apart));
    }
    return fmax(fmin(nearest, least) - 0.3, 0.01);
}

static double band_total(const struct report *reports, int count, const struct peak *peaks,
                         int band)
{
    double total = band < COLOUR ? 1 : 0.25;
    for (int i = 0; i < count; i++) {
        const double *bands = reports[i].bands;
        struct peak peak = peaks[reports[i].shade];
        if (bin_of(bands[MIDDLE]) > 0 && bin_of(bands[MIDDLE]) <= peak.last_bin)
            total += fmin(bands[band], 20 * bands[MIDDLE]) / peak.variance;
    }
    return total;
}

static double pace_of(struct denoise_model *model, const double variances[SHADES], bool cut)
{
    double excess = 0;
    for (int shade = 0; shade < SHADES; shade++)
        excess += model->by_shade[shade] - 10 * variances[shade];
    bool lone_cut = cut && model->calm >= 3;
    model->calm = cut ? 0 : model->calm + 1;
    model->silent = model->age > 1 && excess > 0 ? model->silent + 1 : 0;
    if (model->strength >= 0 || model->age <= 1 || model->silent >= 3)
        return 1;
    return lone_cut || model->silent > 0 ? 0 : 0.3;
}

static void settle(struct denoise_model *model, const struct report *reports, int count,
                   const struct peak peaks[SHADES], bool cut)
{
    bool given = model->strength >= 0;
    double variances[SHADES];
    for (int shade = 0; shade < SHADES; shade++)
        variances[shade] =
            given ? square(model->strength) : variance_in(peaks, shade, cut ? 0.5 : 1);
    double pace = pace_of(model, variances, cut), sum = 0, weights = 0;
    for (int band = 0; band < BANDS; band++) {
        double white = band < COLOUR ? 1 : 0.25;
        double ratio = limited(
            band_total(reports, count, peaks, band) / band_total(reports, count, peaks, MIDDLE),
            band == COARSE ? 1 : 1e-3, cut ? (band % COLOUR == COARSE ? 1.5 : 1) * white : 3);
        model->by_band[band] += pace * ((given ? white : ratio) - model->by_band[band]);
    }
    for (int shade = 0; shade < SHADES; shade++) {
        model->by_shade[shade] += pace * (variances[shade] - model->by_shade[shade]);
        sum += (peaks[shade].reports + 1) * model->by_shade[shade];
        weights += peaks[shade].reports + 1;
    }
    model->deviation = sqrt(sum / weights * model->by_band[COARSE]);
    model->tolerance = 1 + 0.3 * fmax(1 - model->by_band[FINE], 0);
    model->cut = cut;
}

void denoise_measure_noise(struct denoise_model *model)
{
    int columns = model->width / 16, blocks = columns * (model->height / 16);
    int spacing = blocks / (REPORTS / 2) | 1, count = blocks / spacing, changed = 0;
    struct report reports[REPORTS];
    int counts[SHADES][BINS] = {0};
    for (int i = 0; i < count; i++) {
        int block = i * spacing + model->age % spacing;
        reports[i] =
            measure_block(model, BORDER + block % columns * 16, BORDER + block / columns * 16);
        counts[reports[i].shade][bin_of(reports[i].bands[MIDDLE])]++;
        changed += reports[i].changed;
    }
    struct peak peaks[SHADES];
    for (int shade = 0; shade < SHADES; shade++)
        peaks[shade] = find_peak(counts[shade], min_int(12, 1 + count / 8));
    settle(model, reports, count, peaks, model->age == 0 || 2 * changed > count);
}
