#include "adapters/libav/facts.h"

#include "adapters/libav/metadata.h"
#include "adapters/libav/pixels.h"
#include "adapters/libav/versions.h"

#include <libavutil/pixdesc.h>
#include <math.h>

/* Tells whether some pixel of a BGRA or palette frame has another alpha than this. */
static bool alpha_differs_from(const AVFrame *decoded, uint32_t alpha)
{
    const uint32_t *palette = decoded->format == AV_PIX_FMT_PAL8 ? (void *)decoded->data[1] : NULL;
    for (int y = 0; y < decoded->height; y++) {
        const uint8_t *row = decoded->data[0] + (ptrdiff_t)y * decoded->linesize[0];
        for (int x = 0; x < decoded->width; x++)
            if ((palette ? palette[row[x]] >> 24 : row[4 * x + 3]) != alpha)
                return true;
    }
    return false;
}

bool facts_show_alpha(const AVFrame *decoded)
{
    return (decoded->format != AV_PIX_FMT_BGRA && decoded->format != AV_PIX_FMT_PAL8) ||
           alpha_differs_from(decoded, 255);
}

/* libav takes the fourth byte of raw AVI for alpha, but screen recorders leave it at zero. */
bool facts_declare_alpha(const struct input *input, const AVStream *stream, const AVFrame *first)
{
    bool padded = first->format == AV_PIX_FMT_BGRA &&
                  stream->codecpar->codec_id == AV_CODEC_ID_RAWVIDEO &&
                  strcmp(input->format->iformat->name, "avi") == 0 && !alpha_differs_from(first, 0);
    return av_pix_fmt_desc_get(first->format)->flags & AV_PIX_FMT_FLAG_ALPHA && !padded;
}

/* A stored pixel at (x, y) is shown at (a x + c y, b x + d y). Angles go to the nearest quarter. */
struct orientation facts_orientation(const AVStream *stream, const AVFrame *first)
{
    /* The container's matrix comes before the codec's, as in H.264's SEI and JPEG's EXIF. */
    const int32_t *matrix =
        (const int32_t *)versions_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &(size_t){0});
    const AVFrameSideData *coded = av_frame_get_side_data(first, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!matrix && coded)
        matrix = (const int32_t *)coded->data;
    if (!matrix)
        return (struct orientation){0};
    double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    return fabs(b) > fabs(a) ? (struct orientation){true, c < 0, b < 0}
                             : (struct orientation){false, a < 0, d < 0};
}

static double positive(AVRational rate)
{
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
}

static double rate_of(const struct input *input, AVStream *stream)
{
    double peak = positive(av_guess_frame_rate(input->format, stream, NULL));
    double mean = positive(stream->avg_frame_rate);
    /* AVI's mean counts the empty chunks between frames too. */
    double rate = peak > 0 && (mean == 0 || mean > peak) ? peak : mean;
    /* A rate of a thousand or more is only the unit of the video's times. */
    return rate < 1000 || input->y4m ? rate : 0;
}

/* Gives the field order of the upright frame. MPEG-2 and H.264 mark each frame, and mark film
 * rightly there. */
static enum field_order fields_of(const AVStream *stream, const AVFrame *first)
{
    const AVCodecParameters *kind = stream->codecpar;
    enum field_order order = versions_fields(first);
    if (!order && kind->field_order > AV_FIELD_PROGRESSIVE &&
        kind->codec_id != AV_CODEC_ID_MPEG2VIDEO && kind->codec_id != AV_CODEC_ID_H264)
        order = kind->field_order == AV_FIELD_TT || kind->field_order == AV_FIELD_TB
                    ? FIELDS_TOP_FIRST
                    : FIELDS_BOTTOM_FIRST;
    struct orientation orientation = facts_orientation(stream, first);
    if (!order || orientation.transposed)
        return FIELDS_NONE;
    bool swapped = orientation.reversed_down && first->height % 2 == 0;
    return (order == FIELDS_TOP_FIRST) != swapped ? FIELDS_TOP_FIRST : FIELDS_BOTTOM_FIRST;
}

struct video_facts facts_of(const struct input *input, AVStream *stream, const AVFrame *first)
{
    const AVFormatContext *format = input->format;
    double rate = rate_of(input, stream);
    double seconds = format->duration > 0   ? (double)format->duration / AV_TIME_BASE
                     : stream->duration > 0 ? (double)stream->duration * av_q2d(stream->time_base)
                                            : 0;
    struct video_facts facts = {
        .rate = rate,
        .deep = pixels_are_deep(first->format),
        .real_time = input->real_time,
        .remote = input->remote,
        .still = input->still,
        .has_extras = format->nb_streams > 1 || format->ctx_flags & AVFMTCTX_NOHEADER ||
                      metadata_exist(format, stream),
        .origin = {.frames = lround(seconds * rate),
                   .tick = {stream->time_base.num, stream->time_base.den},
                   .varying = av_cmp_q(stream->avg_frame_rate, stream->r_frame_rate) != 0,
                   .y4m = input->y4m,
                   .colour_at_left = first->chroma_location == AVCHROMA_LOC_LEFT,
                   .fields = fields_of(stream, first)},
    };
    metadata_read_date(format, stream, facts.origin.date, sizeof facts.origin.date);
    for (unsigned i = 0; i < format->nb_streams; i++) {
        enum AVMediaType type = format->streams[i]->codecpar->codec_type;
        facts.has_sound |= type == AVMEDIA_TYPE_AUDIO;
    }
    return facts;
}
