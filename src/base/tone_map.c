#include "base/tone_map.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

enum { PRIMARIES_NONE = 0, PRIMARIES_UNKNOWN = 2, PRIMARIES_2020 = 9 };
enum { PRIMARIES_DCI_P3 = 11, PRIMARIES_DISPLAY_P3 = 12 };
enum { TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

/* Pixels are worked on in blocks, in separate loops that a compiler can vectorise. */
enum { BLOCK = 256 };

/* BT.2408 puts the white of paper at 203 nits, and HLG's peak at 1000. */
static const double white_nits = 203, usual_peak_nits = 1000, screen_gamma = 2.4;

/* Light up to this share of white is shown as it is. The rest, up to the peak, is squeezed in. */
static const float knee = 0.6F;

static const float from_709[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const float from_2020[3][3] = {
    {1.6605F, -0.5876F, -0.0729F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1188F}};
static const float from_p3[3][3] = {
    {1.2249F, -0.2249F, 0}, {-0.0421F, 1.0421F, 0}, {-0.0196F, -0.0786F, 1.0982F}};

bool tone_map_is_hdr(int transfer)
{
    return transfer == TRANSFER_PQ || transfer == TRANSFER_HLG;
}

static bool is_p3(int primaries)
{
    return primaries == PRIMARIES_DCI_P3 || primaries == PRIMARIES_DISPLAY_P3;
}

bool tone_map_is_needed(int primaries, int transfer)
{
    return tone_map_is_hdr(transfer) || primaries == PRIMARIES_2020 || is_p3(primaries);
}

/* Converts a signal to light, by BT.2100's curves for PQ and HLG. HLG's gamma of 1.2 is applied to
 * each channel by itself. */
static double light_of(double signal, int transfer)
{
    if (transfer == TRANSFER_PQ) {
        double root = pow(signal, 1 / 78.84375);
        double ratio = fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root);
        return pow(ratio, 1 / 0.1593017578125) * 10000 / white_nits;
    }
    if (transfer == TRANSFER_HLG) {
        double scene = signal <= 0.5 ? signal * signal / 3
                                     : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
        return pow(scene, 1.2) * usual_peak_nits / white_nits;
    }
    return pow(signal, screen_gamma);
}

void tone_map_init(struct tone_map *map, int primaries, int transfer, double peak_nits)
{
    for (int i = 0; i < TONE_MAP_STEPS; i++) {
        double share = (double)i / (TONE_MAP_STEPS - 1);
        map->light[i] = (float)light_of(share, transfer);
        map->levels[i] = (uint8_t)lround(255 * pow(share, 2 / screen_gamma));
    }
    bool wide = primaries == PRIMARIES_2020 || primaries == PRIMARIES_NONE ||
                primaries == PRIMARIES_UNKNOWN;
    memcpy(map->mix, is_p3(primaries) ? from_p3 : wide ? from_2020 : from_709, sizeof map->mix);
    double peak = transfer == TRANSFER_PQ && peak_nits > 0 ? peak_nits : usual_peak_nits;
    map->peak = tone_map_is_hdr(transfer) ? (float)fmax(peak / white_nits, 1) : 1;
}

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static int step_of(float share)
{
    return clamp_int((int)(share * (TONE_MAP_STEPS - 1) + 0.5F), 0, TONE_MAP_STEPS - 1);
}

/* Above the knee, Reinhard's curve takes the brightest channel to white at the peak. The others
 * are scaled with it, which keeps the hue. With a peak of 1 the curve is a straight line. */
static void squeeze(const struct tone_map *map, float light[3][BLOCK], int count)
{
    float span = (map->peak - knee) / (1 - knee), slope = 1 / (span * span), mix[3][3];
    memcpy(mix, map->mix, sizeof mix);
    for (int x = 0; x < count; x++) {
        float mixed[3];
        for (int c = 0; c < 3; c++)
            mixed[c] = larger(
                mix[c][0] * light[0][x] + mix[c][1] * light[1][x] + mix[c][2] * light[2][x], 0);
        float top = larger(larger(mixed[0], mixed[1]), larger(mixed[2], knee));
        float over = (top - knee) / (1 - knee);
        float gain =
            (knee * (1 + over) + (1 - knee) * over * (1 + over * slope)) / ((1 + over) * top);
        for (int c = 0; c < 3; c++)
            light[c][x] = mixed[c] * gain;
    }
}

void tone_map_row(const struct tone_map *map, float *const rgb[3], int width, uint8_t *bgra)
{
    for (int left = 0; left < width; left += BLOCK) {
        int count = min_int(width - left, BLOCK);
        float light[3][BLOCK];
        for (int c = 0; c < 3; c++)
            for (int x = 0; x < count; x++)
                light[c][x] = map->light[step_of(rgb[c][left + x])];
        squeeze(map, light, count);
        for (int c = 0; c < 3; c++)
            for (int x = 0; x < count; x++)
                bgra[4 * (left + x) + 2 - c] = map->levels[step_of(sqrtf(light[c][x]))];
    }
}
