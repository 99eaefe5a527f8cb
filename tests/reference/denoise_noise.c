#include "reference/denoise_noise.h"

#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct peak {
    double variance; /* negative if there were too few reports */
    bool sure;       /* it is noise, and not detail */
};

struct noise_model noise_model_start(void)
{
    return (struct noise_model){.by_shade = {1, 1, 1, 1, 1, 1, 1, 1},
                                .by_band = {1, 1, 1, 1, 1, 1, 1, 1}};
}

static double shade_of(double brightness)
{
    return brightness / sqrt(3) / 256 * NOISE_SHADES;
}

/* Interpolates between the middles of the shades. */
double noise_model_finest(const struct noise_model *noise, double brightness)
{
    double place = fmin(fmax(shade_of(brightness) - 0.5, 0), NOISE_SHADES - 1);
    int below = min_int((int)place, NOISE_SHADES - 2);
    return noise->by_shade[below] * (below + 1 - place) +
           noise->by_shade[below + 1] * (place - below);
}

/* Each doubling from 2^-12 on is cut into four equal bins. A half gives a bin's middle. */
static double variance_at(int bin, double part)
{
    return ldexp(1 + (bin % 4 + part) / 4, bin / 4 - 12);
}

void noise_model_report(struct noise_model *noise, int band, double brightness, double variance)
{
    int histogram = min_int((int)shade_of(brightness), NOISE_SHADES - 1), bin = 0;
    if (band > 0) {
        histogram = NOISE_SHADES + band;
        variance /= noise_model_finest(noise, brightness);
    }
    while (bin < NOISE_BINS - 1 && variance >= variance_at(bin, 1))
        bin++;
    noise->counts[histogram][bin]++;
}

static struct peak lowest_peak(const int *counts, int first)
{
    int total = 0, start = first;
    for (int bin = first; bin < NOISE_BINS; bin++)
        total += counts[bin];
    if (total < 24)
        return (struct peak){-1, false};
    for (int seen = counts[first]; seen < total / 6; seen += counts[start])
        start++;
    double peak = variance_at(start, 0.5), reports = 0;
    for (int turn = 0; turn < 2; turn++) {
        double sum = 0;
        reports = 0;
        for (int bin = max_int(start - 6, first); bin < min_int(start + 10, NOISE_BINS); bin++) {
            int count = variance_at(bin, 0.5) < 2 * peak ? counts[bin] : 0;
            sum += count * variance_at(bin, 0.5);
            reports += count;
        }
        peak = sum / reports;
    }
    return (struct peak){peak, reports > 0.6 * total && peak < 600};
}

static void drop_edges(struct peak *shades)
{
    double least = variance_at(1, 0.5);
    bool spotless = false;
    for (int i = 0; i < NOISE_SHADES; i++)
        spotless |= shades[i].variance >= 0 && shades[i].variance < least;
    for (int i = 0; i < NOISE_SHADES; i++)
        if (spotless && !shades[i].sure && shades[i].variance >= least)
            shades[i].variance = -1;
}

/* That of the nearest shade with a peak, but not far above that of any shade in the middle. */
static double variance_of_shade(const struct peak *shades, int shade)
{
    int nearest = -1;
    double most = INFINITY;
    for (int other = 0; other < NOISE_SHADES; other++) {
        if (shades[other].variance < 0)
            continue;
        if (nearest < 0 || abs(other - shade) < abs(nearest - shade))
            nearest = other;
        if (other > 0 && other < NOISE_SHADES - 1)
            most = fmin(most, shades[other].variance * (1 + 1.5 * abs(other - shade)));
    }
    return fmax(nearest < 0 ? 0 : fmin(shades[nearest].variance, most), 0.01);
}

static void settle_bands(double *by_band, const struct peak *bands, int age)
{
    for (int band = 0; band < NOISE_BANDS; band++) {
        int level = band / 2;
        double white = pow(0.25, level), found = white;
        double most = level == 0 ? 1 : 0.45 * fmax(by_band[2 * level - 2], by_band[2 * level - 1]);
        if (band > 0 && age > 0 && bands[band].variance >= 0)
            found = fmin(fmax(bands[band].variance, white / 1000), most);
        by_band[band] += (age <= 1 ? 1 : 0.25) * (found - by_band[band]);
    }
}

void noise_model_settle(struct noise_model *noise, int age, double given)
{
    struct peak peaks[NOISE_SHADES + NOISE_BANDS];
    for (int i = 0; i < COUNT_OF(peaks); i++) {
        peaks[i] = lowest_peak(noise->counts[i], 1);
        if (!peaks[i].sure)
            peaks[i] = lowest_peak(noise->counts[i], 0);
        if (given >= 0)
            peaks[i].variance = i < NOISE_SHADES ? 0.816 * given * given : -1;
    }
    memset(noise->counts, 0, sizeof noise->counts);
    drop_edges(peaks);
    for (int shade = 0; shade < NOISE_SHADES; shade++)
        noise->by_shade[shade] +=
            (age <= 1 ? 1 : 0.5) * (variance_of_shade(peaks, shade) - noise->by_shade[shade]);
    settle_bands(noise->by_band, peaks + NOISE_SHADES, age);
}
