/* How much noise each band has, at each of SHADES of brightness. The change from the running mean
 * is noise wherever nothing moves or the motion has been followed, and so is the picture itself
 * wherever it is flat. Blocks report the lesser of the two, and the estimate is the peak at the low
 * end of their histogram.
 *
 * The MIDDLE band decides, because demosaicing and JPEG leave little noise in the finest one and
 * much of the picture is in the coarsest. The others are measured on the blocks that it picks. */

#define BINS 96 /* four to a doubling of the variance; the first is for no noise at all */
#define FIRST_BIN (4 * (127 + 6))
#define PEAK_BINS 6
#define MOST_BESIDE_BARS (900 * LEVEL * LEVEL) /* more is a fine pattern, such as text */
#define ROUNDING (0.3f * LEVEL * LEVEL)        /* so much is in any clean picture */
#define LEAST (0.01f * LEVEL * LEVEL)
#define CUT_MARGIN 4.0f
#define LASTING 3 /* frames */

enum { SHADE = BANDS, WHOLE_CHANGE };

/* The variances of the bands of 8x8 samples, and their mean. A still picture's shading would pass
 * for COARSE noise, so there only the diagonal counts. */
INLINE float4 bands_of(planes all, global const short *first, bool still)
{
    float4 pairs[4], squares = 0;
    for_unrolled (int i = 0; i < 4; i++, first += 2 * all.pitch) {
        float8 upper = convert_float8(*(global const short8 *)first);
        float8 lower = convert_float8(*(global const short8 *)(first + all.pitch));
        float8 sum = upper + lower, gap = upper - lower;
        pairs[i] = sum.even + sum.odd;
        squares += (sum.even - sum.odd) * (sum.even - sum.odd) +
                   2 * (gap.even * gap.even + gap.odd * gap.odd);
    }
    float8 upper = (float8)(pairs[0], pairs[2]), lower = (float8)(pairs[1], pairs[3]);
    float8 sum = upper + lower, gap = upper - lower;
    float4 quarters = sum.even + sum.odd, middle = (sum.even - sum.odd) * (sum.even - sum.odd) +
                                                   2 * (gap.even * gap.even + gap.odd * gap.odd);
    float mean = dot(quarters, (float4)(0.25f)), diagonal = dot(quarters, (float4)(1, -1, -1, 1));
    return (float4)(dot(squares, (float4)(1.0f / 192)), dot(middle, (float4)(1.0f / 192)),
                    still ? diagonal * diagonal / 64 : dot(quarters - mean, quarters - mean) / 48,
                    mean / 16);
}

/* `parts` are the block's four quarters and its two colours, first of NOW and then of CHANGE. */
INLINE void report(global float *values, SHARED const float4 *parts, float doubt, int age)
{
    float4 gray = (parts[0] + parts[1] + parts[2] + parts[3]) / 4,
           colour = (parts[4] + parts[5]) / 2;
    float4 change = (parts[6] + parts[7] + parts[8] + parts[9]) / (4 * (1 + doubt));
    values[SHADE] = shade_of(gray.w);
    /* The means count too, scaled as the bands are. */
    float3 means = (float3)(change.w * (1 + doubt), 2 * parts[10].w, 2 * parts[11].w);
    values[WHOLE_CHANGE] =
        (12 * change.y + 3 * change.z + 64 * dot(means, means) / (1 + doubt)) / 16;
    if (age > 0 && change.y < 1.5f * gray.y) {
        gray = change;
        colour = (parts[10] + parts[11]) / (2 * (1 + doubt));
    } else {
        /* What has next to nothing in the finest band is soft detail. */
        gray.y = fmin(gray.y, 4 * gray.x);
    }
    vstore3(gray.xyz, 0, values);
    vstore3(colour.xyz, 0, values + COLOUR);
}

#define BLOCK_PARTS 12

LARGE void measure_parts(PLANES_ARGUMENTS, int x, int y, SHARED float4 *parts)
{
    planes all = PLANES;
    for_rolled (int part = MEMBER; part < BLOCK_PARTS; part += TEAM) {
        int place = part % 6, picture = part < 6 ? NOW : CHANGE;
        global const short *first =
            place < 4 ? sample_at(all, picture, 0, x + place % 2 * 8, y + place / 2 * 8)
                      : sample_at(all, picture, place - 3, x / 2, y / 2);
        parts[part] = bands_of(all, first, part < 6);
    }
}

/* A float's exponent and first two bits are its bin. */
#define bin_of(variance) min(max((as_int(variance) >> 21) - FIRST_BIN, 0), BINS - 1)
#define variance_of(bin) as_float((bin) + FIRST_BIN << 21 | 1 << 20)

typedef struct {
    float variance; /* negative if it is not known */
    int last_bin, reports;
    int sure; /* blocks of noise agree with each other, as those of detail do not */
} peak;

/* Black bars and blown highlights have no noise at all, but must not hide that of the rest. */
INLINE peak find_peak(SHARED const int *counts, int enough)
{
    int total = 0, bin = 1;
    for (int i = 1; i < BINS; i++)
        total += counts[i];
    for (int seen = counts[1]; 8 * seen < total; seen += counts[bin])
        bin++;
    peak found = {0, min(bin + PEAK_BINS - 1, BINS - 1)};
    for (int i = 1; i <= found.last_bin; i++) {
        found.reports += counts[i];
        found.variance += counts[i] * variance_of(i);
    }
    found.variance /= max(found.reports, 1);
    found.sure =
        total >= enough && 5 * found.reports > 2 * total && found.variance < MOST_BESIDE_BARS;
    if (total + counts[0] < enough)
        return (peak){-1};
    return found.sure || 16 * counts[0] < total ? found : (peak){0};
}

/* Texture that fills a whole shade would pass for noise, so each shade is held near the others. */
INLINE float variance_in(SHARED const peak *peaks, int shade, float latitude)
{
    /* Where some shade has no noise at all, the picture may be a clean drawing or page, whose other
     * shades are all edges. Only those that are surely noise count then. */
    bool spotless = false;
    for (int other = 0; other < SHADES; other++)
        spotless |= peaks[other].variance == 0;
    float least = INFINITY, nearest = 0;
    for (int other = 0, gap = SHADES; other < SHADES; other++) {
        int apart = abs(other - shade);
        if (peaks[other].variance <= 0 || spotless && !peaks[other].sure)
            continue;
        nearest = apart < gap ? peaks[other].variance : nearest;
        gap = min(gap, apart);
        /* Noise is clipped at black and white, which says nothing of what lies between. */
        if (other > 0 && other < SHADES - 1)
            least = fmin(least, peaks[other].variance * (1 + latitude * apart));
    }
    return fmax(fmin(nearest, least) - ROUNDING, LEAST);
}

/* Adds up the bands of the reports that are in their shade's peak, as multiples of that. */
INLINE void total_bands(global const noise *estimate, SHARED const peak *peaks, int reports,
                        float totals[BANDS])
{
    for_rolled (int i = ITEM; i < reports; i += GROUP_ITEMS) {
        global const float *values = estimate->reports[i];
        peak own = peaks[(int)values[SHADE]];
        int bin = bin_of(values[MIDDLE]);
        if (bin > 0 && bin <= own.last_bin) {
            for_unrolled (int band = 0; band < BANDS; band++)
                totals[band] += lesser(values[band], 20 * values[MIDDLE]) * (1 / own.variance);
        }
    }
}

/* What white noise has in a band, as a multiple of what it has in brightness. */
#define white_ratio(band) ((band) < COLOUR ? 1 : 0.25f)

/* Real change would pass for noise in the coarse bands, and so would edges between colours where
 * there is no past, so they are held near the MIDDLE one. */
INLINE float ratio_in(const float totals[BANDS], int band, bool cut)
{
    float ratio = (totals[band] + white_ratio(band)) / (totals[MIDDLE] + 1);
    return clamp(ratio, band == COARSE ? 1 : 1e-3f,
                 !cut ? 3 : (band % COLOUR == COARSE ? 1.5f : 1) * white_ratio(band));
}

/* How far the estimate moves to what this frame has shown. A cut says little about the noise, and
 * so does a frame that repeats the one before, so neither counts unless it lasts. `calm` counts
 * the frames since a cut, and `silent` those in a row whose noise has all but gone. */
INLINE float pace_of(global noise *estimate, SHARED const float *variances, int age, bool cut)
{
    float before = 0, now = 0;
    for (int shade = 0; shade < SHADES; shade++)
        before += estimate->by_shade[shade], now += variances[shade];
    bool lone_cut = cut && estimate->calm == LASTING;
    estimate->calm = cut ? 0 : min(estimate->calm + 1, LASTING);
    estimate->silent = age > 1 && 10 * now < before ? estimate->silent + 1 : 0;
    if (age <= 1 || estimate->silent >= LASTING)
        return 1;
    return lone_cut || estimate->silent > 0 ? 0 : 0.3f;
}

/* Turns the reports into the estimate for this frame. `given` is a deviation, or negative. */
kernel GROUP_SIZE(GROUP_ITEMS, 1) void settle_noise(PLANES_ARGUMENTS, int age, int reports,
                                                    float given)
{
    SHARED int counts[SHADES][BINS], changed;
    SHARED peak peaks[SHADES];
    SHARED float space[TOTALS_SPACE], variances[SHADES];
    for_cells (bin, BINS, shade, SHADES)
        counts[shade][bin] = 0;
    if (ITEM == 0)
        changed = 0;
    group_barrier();
    int own_changed = 0;
    for_rolled (int i = ITEM; i < reports; i += GROUP_ITEMS) {
        global const float *values = estimate->reports[i];
        int shade = values[SHADE];
        add_shared(&counts[shade][bin_of(values[MIDDLE])], 1);
        own_changed +=
            values[WHOLE_CHANGE] > CUT_MARGIN * (estimate->by_shade[shade] + LEVEL * LEVEL);
    }
    add_shared(&changed, own_changed);
    global_barrier();
    bool cut = age == 0 || 2 * changed > reports;
    for_rolled (int shade = ITEM; shade < SHADES; shade += GROUP_ITEMS)
        peaks[shade] = find_peak(counts[shade], min(12, 1 + reports / 8));
    group_barrier();
    for_rolled (int shade = ITEM; shade < SHADES; shade += GROUP_ITEMS)
        variances[shade] =
            given >= 0 ? given * given * LEVEL * LEVEL : variance_in(peaks, shade, cut ? 0.5f : 1);
    float totals[BANDS] = {0};
    total_bands(estimate, peaks, reports, totals);
    total_over_group(totals, space);
    if (ITEM > 0)
        return;
    float pace = fmax(pace_of(estimate, variances, age, cut), given >= 0), sum = 0, weights = 0;
    for_unrolled (int band = 0; band < BANDS; band++) {
        float ratio = given >= 0 ? white_ratio(band) : ratio_in(totals, band, cut);
        estimate->by_band[band] = mix(estimate->by_band[band], ratio, pace);
    }
    for_rolled (int shade = 0; shade < SHADES; shade++) {
        estimate->by_shade[shade] = mix(estimate->by_shade[shade], variances[shade], pace);
        sum += (peaks[shade].reports + 1) * estimate->by_shade[shade];
        weights += peaks[shade].reports + 1;
    }
    estimate->deviation = sqrt(sum / weights * estimate->by_band[COARSE]) / LEVEL;
    /* Where the finest band has lost noise, the rest comes in JPEG's bursts. */
    estimate->tolerance = 1 + 0.3f * fmax(1 - estimate->by_band[FINE], 0);
    estimate->cut = cut;
}
