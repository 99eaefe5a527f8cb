/* How much noise each band has. Change from frame to frame is noise wherever nothing moves, and
 * so is a band's content wherever the picture is flat. Patches report the lesser of the two, and
 * the estimate is the peak at the low end of their histogram.
 *
 * The finest brightness band is measured for each of SHADES of brightness. The others, which
 * compression and demosaicing shift about, are measured as multiples of it. */

#define SHADES 8
#define BANDS (2 * LEVELS) /* brightness and colour at each level */
#define BINS 96            /* four to a doubling of the variance */
#define UNIT_BIN 48
#define MOST_BESIDE_BARS 600 /* more is a fine pattern, such as text */
#define PEAK_WIDTH 2.0f      /* reports above this many times the peak are detail or motion */
#define GROWTH 0.45f         /* the most that a level may have of the noise of the one before */

typedef struct {
    float by_shade[SHADES], by_band[BANDS];
    uint counts[SHADES + BANDS][BINS];
    uint stirred, stirred_before; /* coarsest cells that have surely changed, now and a frame ago */
} noise;

/* What a band has of the variance of white noise. */
#define FINEST_SHARE 0.816f
#define white_ratio(level) (1.0f / (1 << 2 * (level)))

/* `brightness` is the first channel, which reaches 255 times the root of 3. */
#define shade_of(brightness) ((brightness) * (SHADES * ROOT_THIRD / 256))

INLINE floats noise_at(global const noise *estimate, floats brightness)
{
    floats variance = estimate->by_shade[0], shade = shade_of(brightness);
    for_unrolled (int i = 1; i < SHADES; i++) {
        floats beyond = greater(shade - (i - 0.5f), (floats)(0));
        variance +=
            lesser(beyond, (floats)(1)) * (estimate->by_shade[i] - estimate->by_shade[i - 1]);
    }
    return variance;
}

/* A float's exponent and first two bits are its bin. */
INLINE void noise_report(global noise *estimate, int histogram, float variance)
{
    int bin = (as_int(variance) >> 21) - (127 << 2) + UNIT_BIN;
    atomic_inc(&estimate->counts[histogram][min(max(bin, 0), BINS - 1)]);
}

INLINE float variance_of(int bin)
{
    return as_float((bin - UNIT_BIN + (127 << 2)) << 21 | 1 << 20);
}

/* The lowest peak from bin `first` on, or -1 for too few reports; and the share of them in it. */
INLINE float2 find_peak(global const uint *counts, int first)
{
    uint total = 0;
    for (int i = first; i < BINS; i++)
        total += counts[i];
    int start = first;
    for (uint seen = counts[first]; seen < total / 6; seen += counts[start])
        start++;
    float peak = variance_of(start), reports = 0;
    for_rolled (int turn = 0; turn < 2; turn++) {
        float sum = 0;
        reports = 1e-9f;
        for (int i = max(start - 6, first); i < min(start + 10, BINS); i++) {
            float weight = variance_of(i) < PEAK_WIDTH * peak ? counts[i] : 0;
            sum += weight * variance_of(i);
            reports += weight;
        }
        peak = sum / reports;
    }
    return total >= 24 ? (float2)(peak, reports / total) : (float2)(-1, 0);
}

/* Patches of noise agree with each other, as those of detail do not. */
INLINE bool is_surely_noise(float2 peak)
{
    return peak.y > 0.6f && peak.x < MOST_BESIDE_BARS;
}

/* Black bars and blown highlights have no noise at all, but must not hide that of the rest. */
INLINE float2 take_peak(global uint *counts)
{
    float2 all = find_peak(counts, 0), others = find_peak(counts, 1);
    for (int i = 0; i < BINS; i++)
        counts[i] = 0;
    return is_surely_noise(others) ? others : all;
}

/* Where some shade has no noise at all, the picture may be a clean drawing or page, whose other
 * shades are all edges. Only those that are surely noise count then. */
INLINE void drop_edges(local float *peaks, local const bool *sure)
{
    bool spotless = false;
    for (int shade = 0; shade < SHADES; shade++)
        spotless |= peaks[shade] >= 0 && peaks[shade] < variance_of(1);
    for (int shade = 0; spotless && shade < SHADES; shade++)
        if (!sure[shade] && peaks[shade] >= variance_of(1))
            peaks[shade] = -1;
}

/* Texture that fills a whole shade would pass for noise, so each shade is held near the others. */
INLINE void settle_shades(global noise *estimate, local const float *peaks, float pace)
{
    for (int shade = 0; shade < SHADES; shade++) {
        float least = INFINITY, nearest = 0;
        for (int other = 0, gap = SHADES; other < SHADES; other++) {
            int apart = abs(other - shade);
            if (peaks[other] < 0)
                continue;
            nearest = apart < gap ? peaks[other] : nearest;
            gap = min(gap, apart);
            /* Noise is clipped at black and white, which says nothing of what lies between. */
            if (other > 0 && other < SHADES - 1)
                least = fmin(least, peaks[other] * (1 + 1.5f * apart));
        }
        float variance = fmax(fmin(nearest, least), 0.01f);
        estimate->by_shade[shade] += pace * (variance - estimate->by_shade[shade]);
    }
}

/* Moving detail would pass for noise in the coarse bands, so they are held near the finer ones. */
INLINE void settle_bands(global noise *estimate, local const float *peaks, int age)
{
    float most = 1;
    for (int band = 0; band < BANDS; band++) {
        float white = white_ratio(band / 2);
        float found = band == 0 || age == 0 || peaks[band] < 0
                          ? white
                          : fmin(fmax(peaks[band], 1e-3f * white), most);
        estimate->by_band[band] += (age <= 1 ? 1 : 0.25f) * (found - estimate->by_band[band]);
        if (band % 2)
            most = GROWTH * fmax(estimate->by_band[band - 1], estimate->by_band[band]);
    }
}

/* Turns the reports into the estimate for the next frame. `given` is a deviation, or negative.
 * Unless a frame has been `measured` since the last call, only `given` is taken up. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void estimate_noise(global noise *estimate, int age, int measured,
                                                      float given)
{
    local float peaks[SHADES + BANDS];
    local bool sure[SHADES + BANDS];
    for (int i = ITEM; i < SHADES + BANDS; i += GROUP_ITEMS) {
        float2 peak = take_peak(estimate->counts[i]);
        peaks[i] = peak.x;
        sure[i] = is_surely_noise(peak);
        if (given >= 0)
            peaks[i] = i < SHADES ? given * given * FINEST_SHARE : -1;
    }
    group_barrier();
    if (ITEM > 0)
        return;
    if (measured) {
        estimate->stirred_before = estimate->stirred;
        estimate->stirred = 0;
    }
    drop_edges(peaks, sure);
    settle_shades(estimate, peaks, age <= 1 || !measured ? 1 : 0.5f);
    settle_bands(estimate, peaks + SHADES, age);
}
