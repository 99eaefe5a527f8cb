#include "adapters/libav/colours.h"

#include "adapters/libav/pixels.h"
#include "adapters/libav/versions.h"
#include "base/system.h"
#include "base/thread.h"

#include <libavutil/csp.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>

enum { BLOCK = 512 }; /* pixels that are converted at a time */
/* A frame is shared out among threads in bands of at least this many rows. */
enum { BAND_ROWS = 128, MOST_BANDS = 16 };

static bool is_yuv(const AVPixFmtDescriptor *kind)
{
    return kind->nb_components > 2 && !(kind->flags & AV_PIX_FMT_FLAG_RGB);
}

static enum AVColorSpace space_from_primaries(enum AVColorPrimaries primaries)
{
    return primaries == AVCOL_PRI_BT709    ? AVCOL_SPC_BT709
           : primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL
                                           : AVCOL_SPC_CHROMA_DERIVED_NCL;
}

void colours_complete(AVFrame *decoded)
{
    if (decoded->colorspace == AVCOL_SPC_CHROMA_DERIVED_NCL)
        decoded->colorspace = space_from_primaries(decoded->color_primaries);
    bool tagged = decoded->colorspace != AVCOL_SPC_UNSPECIFIED &&
                  decoded->colorspace != AVCOL_SPC_RESERVED && decoded->colorspace != AVCOL_SPC_RGB;
    if (tagged || !is_yuv(av_pix_fmt_desc_get(decoded->format)))
        return;
    if (decoded->color_primaries == AVCOL_PRI_BT2020 || tone_map_is_hdr((int)decoded->color_trc))
        decoded->colorspace = AVCOL_SPC_BT2020_NCL;
    else if (origin_is_hd(decoded->width, decoded->height))
        decoded->colorspace = AVCOL_SPC_BT709;
}

bool colours_check(const AVFrame *decoded, const char *name, struct error *error)
{
    const char *matrix = av_color_space_name(decoded->colorspace);
    return decoded->colorspace <= AVCOL_SPC_BT2020_NCL ||
           !is_yuv(av_pix_fmt_desc_get(decoded->format)) ||
           error_fail(error,
                      "%s has the colour matrix %s, which cannot be read; convert it with ffmpeg "
                      "-vf zscale=m=2020_ncl, or name another with --input-matrix",
                      name, matrix ? matrix : "of a later standard");
}

/* Side data from the codec takes precedence over that from the container. */
static const void *find_side_data(const AVFrame *decoded, enum AVFrameSideDataType in_frame,
                                  const AVStream *stream, enum AVPacketSideDataType in_stream)
{
    const AVFrameSideData *coded = av_frame_get_side_data(decoded, in_frame);
    return coded ? coded->data : versions_side_data(stream, in_stream, &(size_t){0});
}

struct hdr_metadata colours_hdr_of(const AVFrame *decoded, const AVStream *stream)
{
    struct hdr_metadata hdr = {0};
    const AVMasteringDisplayMetadata *screen =
        find_side_data(decoded, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, stream,
                       AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
    const AVContentLightMetadata *content = find_side_data(
        decoded, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
    for (int axis = 0; screen && screen->has_primaries && axis < 2; axis++) {
        for (int i = 0; i < 3; i++)
            hdr.primaries[i][axis] = av_q2d(screen->display_primaries[i][axis]);
        hdr.white[axis] = av_q2d(screen->white_point[axis]);
    }
    if (screen && screen->has_luminance) {
        hdr.darkest = av_q2d(screen->min_luminance);
        hdr.brightest = av_q2d(screen->max_luminance);
    }
    if (content) {
        hdr.content_peak = (int)content->MaxCLL;
        hdr.content_mean = (int)content->MaxFALL;
    }
    return hdr;
}

bool colours_are_mapped(const struct colours *colours, const AVFrame *decoded)
{
    const AVPixFmtDescriptor *kind = av_pix_fmt_desc_get(decoded->format);
    uint64_t unusual = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
    return !colours->keeps_hdr && !(kind->flags & unusual) && kind->comp[0].depth <= 16 &&
           tone_map_is_needed((int)decoded->color_primaries, (int)decoded->color_trc);
}

/* Red, green and blue from 0 to 1 are `factors` times the samples less their `zeros`. */
struct decoding {
    float zeros[3], factors[3][3];
};

static struct decoding decoding_of(const AVFrame *decoded, const AVPixFmtDescriptor *kind)
{
    bool yuv = is_yuv(kind), ycgco = decoded->colorspace == AVCOL_SPC_YCGCO;
    bool limited = yuv ? pixels_range_of(decoded) != RANGE_FULL
                       : kind->nb_components < 3 && pixels_range_of(decoded) == RANGE_LIMITED;
    float largest = (float)((1 << kind->comp[0].depth) - 1), unit = (largest + 1) / 256;
    float y = 1 / (limited ? 219 * unit : largest), black = limited ? 16 * unit : 0;
    if (!yuv)
        return (struct decoding){{black, black, black}, {{y, 0, 0}, {0, y, 0}, {0, 0, y}}};
    float c = limited && !ycgco ? 1 / (224 * unit) : y, gray = 128 * unit;
    if (ycgco)
        return (struct decoding){{black, gray, gray}, {{y, -c, c}, {y, c, 0}, {y, -c, -c}}};
    const AVLumaCoefficients *weights = av_csp_luma_coeffs_from_avcsp(decoded->colorspace);
    if (!weights || decoded->colorspace == AVCOL_SPC_RGB)
        weights = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_SMPTE170M);
    float red = (float)av_q2d(weights->cr), blue = (float)av_q2d(weights->cb),
          green = 1 - red - blue;
    float v = 2 * (1 - red) * c, u = 2 * (1 - blue) * c;
    return (struct decoding){{black, gray, gray},
                             {{y, 0, v}, {y, -u * blue / green, -v * red / green}, {y, u, 0}}};
}

/* Reads one sample for each pixel, repeating those that several pixels share. */
static void read_component(const AVFrame *decoded, const AVPixFmtDescriptor *kind, int component,
                           int left, int y, int count, uint16_t samples[BLOCK])
{
    bool shared = is_yuv(kind) && (component == 1 || component == 2);
    int across = shared ? kind->log2_chroma_w : 0, down = shared ? kind->log2_chroma_h : 0;
    uint16_t stored[BLOCK];
    av_read_image_line2(across ? stored : samples, (const uint8_t **)decoded->data,
                        decoded->linesize, kind, left >> across, y >> down, component,
                        AV_CEIL_RSHIFT(count, across), 0, sizeof *samples);
    for (int x = 0; across && x < count; x++)
        samples[x] = stored[x >> across];
}

/* Converts up to BLOCK pixels of a row. `map` may be NULL. */
static void convert_block(const AVFrame *decoded, struct decoding by, const struct tone_map *map,
                          int left, int y, uint8_t *bgra)
{
    const AVPixFmtDescriptor *kind = av_pix_fmt_desc_get(decoded->format);
    int count = min_int(decoded->width - left, BLOCK);
    uint16_t samples[3][BLOCK];
    float rgb[3][BLOCK];
    for (int c = 0; c < 3; c++)
        read_component(decoded, kind, kind->nb_components > 2 ? c : 0, left, y, count, samples[c]);
    for (int c = 0; c < 3; c++)
        for (int x = 0; x < count; x++)
            rgb[c][x] = by.factors[c][0] * ((float)samples[0][x] - by.zeros[0]) +
                        by.factors[c][1] * ((float)samples[1][x] - by.zeros[1]) +
                        by.factors[c][2] * ((float)samples[2][x] - by.zeros[2]);
    memset(bgra, 255, (size_t)count * 4);
    if (map)
        tone_map_row(map, (float *const[]){rgb[0], rgb[1], rgb[2]}, count, bgra);
    for (int c = 0; !map && c < 3; c++)
        for (int x = 0; x < count; x++)
            bgra[4 * x + 2 - c] = (uint8_t)clamp_int((int)(rgb[c][x] * 255 + 0.5F), 0, 255);
    if (!(kind->flags & AV_PIX_FMT_FLAG_ALPHA))
        return;
    int alpha = kind->nb_components - 1, opaque = (1 << kind->comp[alpha].depth) - 1;
    read_component(decoded, kind, alpha, left, y, count, samples[0]);
    for (int x = 0; x < count; x++)
        bgra[4 * x + 3] = (uint8_t)((samples[0][x] * 255 + opaque / 2) / opaque);
}

struct band {
    const AVFrame *decoded;
    const struct tone_map *map;
    AVFrame *converted;
    int top, bottom;
    struct thread thread;
};

static void *convert_band(void *argument)
{
    const struct band *band = argument;
    const AVFrame *decoded = band->decoded;
    struct decoding decoding = decoding_of(decoded, av_pix_fmt_desc_get(decoded->format));
    for (int y = band->top; y < band->bottom; y++) {
        uint8_t *row = band->converted->data[0] + (ptrdiff_t)y * band->converted->linesize[0];
        for (int left = 0; left < decoded->width; left += BLOCK)
            convert_block(decoded, decoding, band->map, left, y, row + 4L * left);
    }
    return NULL;
}

/* The calling thread takes the last band, and any whose own thread cannot start. */
static void convert_frame(const AVFrame *decoded, const struct tone_map *map, AVFrame *converted)
{
    struct band bands[MOST_BANDS];
    int height = decoded->height;
    int count = clamp_int(height / BAND_ROWS, 1, min_int(system_count_processors(), MOST_BANDS));
    for (int i = 0; i < count; i++) {
        struct error ignored;
        bands[i] = (struct band){decoded, map, converted, .top = height * i / count,
                                 .bottom = height * (i + 1) / count};
        if (i == count - 1 ||
            !thread_start(&bands[i].thread, "colours", convert_band, &bands[i], &ignored))
            convert_band(&bands[i]);
    }
    for (int i = 0; i < count; i++)
        thread_join(&bands[i].thread, INFINITY);
}

const AVFrame *colours_convert(struct colours *colours, const AVFrame *decoded, struct error *error)
{
    const AVPixFmtDescriptor *kind = av_pix_fmt_desc_get(decoded->format);
    bool mapped = colours_are_mapped(colours, decoded);
    if (!mapped && !(decoded->colorspace == AVCOL_SPC_YCGCO && is_yuv(kind)))
        return decoded;
    if (!pixels_reserve(&colours->converted, AV_PIX_FMT_BGRA, decoded->width, decoded->height,
                        error))
        return NULL;
    int primaries = (int)decoded->color_primaries, transfer = (int)decoded->color_trc;
    if (mapped && (colours->primaries != primaries || colours->transfer != transfer)) {
        tone_map_init(&colours->map, primaries, transfer, colours->peak_nits);
        colours->primaries = primaries;
        colours->transfer = transfer;
    }
    AVFrame *converted = colours->converted;
    converted->sample_aspect_ratio = decoded->sample_aspect_ratio;
    convert_frame(decoded, mapped ? &colours->map : NULL, converted);
    return converted;
}

void colours_close(struct colours *colours)
{
    av_frame_free(&colours->converted);
}
