#include "adapters/libav/video_encoder.h"

#include "adapters/libav/pixels.h"
#include "adapters/libav/versions.h"
#include "base/text.h"

#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
#include <math.h>

/* The ticks in a second of a recording, and of uneven video in a format without time stamps. */
enum { RECORDING_TICKS = 90000, COUNTED_TICKS = 120 };
/* MPEG-4 counts its ticks in 16 bits. */
enum { MPEG4_TICKS = 60000 };
/* The standards of HDR count in these fractions of a colour coordinate and of a nit. */
enum { COLOUR_UNITS = 50000, LIGHT_UNITS = 10000 };

/* These set the bit rate of encoders that have no setting for constant quality. */
static const double bits_per_pixel = 0.25, least_bit_rate = 5e5, most_bit_rate = 1e8;

static AVRational rational(double value)
{
    struct fraction fraction = numbers_fraction(value);
    return (AVRational){fraction.numerator, fraction.denominator};
}

static AVRational tick_for(const struct container *container,
                           const struct video_writer_params *params)
{
    struct fraction own = params->origin->tick;
    /* Moving a frame to the nearest tick must not part it from its sound. */
    bool uneven = params->origin->varying || params->with_microphone;
    if (container->fixed_rate)
        return av_inv_q(rational(fmax(params->rate, uneven ? COUNTED_TICKS : 0)));
    if (params->recording)
        return (AVRational){1, RECORDING_TICKS};
    return own.numerator ? (AVRational){own.numerator, own.denominator}
                         : av_inv_q(rational(params->rate));
}

/* Where the source does not name its colours, they are tagged as BT.709. */
static void tag_colours(AVCodecContext *context, const struct origin *origin,
                        struct frame_shape shape)
{
    enum colour_matrix matrix = frame_shape_tagged(shape).matrix;
    bool primaries = origin->primaries && origin->primaries != AVCOL_PRI_UNSPECIFIED;
    bool transfer = origin->transfer && origin->transfer != AVCOL_TRC_UNSPECIFIED;
    context->colorspace = pixels_space(matrix == MATRIX_UNTAGGED ? MATRIX_709 : matrix);
    if (origin->matrix_unknown && origin_is_hd(shape.width, shape.height))
        context->colorspace = AVCOL_SPC_UNSPECIFIED;
    context->color_range = AVCOL_RANGE_MPEG;
    context->color_primaries =
        primaries ? (enum AVColorPrimaries)origin->primaries : AVCOL_PRI_BT709;
    context->color_trc =
        transfer ? (enum AVColorTransferCharacteristic)origin->transfer : AVCOL_TRC_BT709;
    context->chroma_sample_location =
        origin->colour_at_left ? AVCHROMA_LOC_LEFT : AVCHROMA_LOC_CENTER;
}

static AVRational in_units(double value, int units)
{
    return (AVRational){(int)lround(fmin(fmax(value * units, 0), INT_MAX)), units};
}

static AVMasteringDisplayMetadata screen_of(const struct hdr_metadata *hdr)
{
    AVMasteringDisplayMetadata screen = {.min_luminance = in_units(hdr->darkest, LIGHT_UNITS),
                                         .max_luminance = in_units(hdr->brightest, LIGHT_UNITS),
                                         .has_primaries = hdr->white[0] > 0,
                                         .has_luminance = hdr->brightest > 0};
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < 3; i++)
            screen.display_primaries[i][axis] = in_units(hdr->primaries[i][axis], COLOUR_UNITS);
        screen.white_point[axis] = in_units(hdr->white[axis], COLOUR_UNITS);
    }
    return screen;
}

/* Some players look only in the coded stream, where x264 can put it. */
static void tell_x264_of_hdr(AVCodecContext *context, const struct hdr_metadata *hdr)
{
    char text[256] = "";
    AVMasteringDisplayMetadata screen = screen_of(hdr);
    AVRational(*rgb)[2] = screen.display_primaries;
    if (screen.has_primaries && screen.max_luminance.num > screen.min_luminance.num)
        text_append(text, sizeof text,
                    "mastering-display=G(%d,%d)B(%d,%d)R(%d,%d)WP(%d,%d)L(%d,%d)", rgb[1][0].num,
                    rgb[1][1].num, rgb[2][0].num, rgb[2][1].num, rgb[0][0].num, rgb[0][1].num,
                    screen.white_point[0].num, screen.white_point[1].num, screen.max_luminance.num,
                    screen.min_luminance.num);
    if (hdr->content_peak > 0)
        text_append(text, sizeof text, "%scll=%d,%d", *text ? ":" : "", hdr->content_peak,
                    hdr->content_mean);
    if (*text)
        av_opt_set(context, "x264-params", text, AV_OPT_SEARCH_CHILDREN);
}

static int tell_container_of_hdr(AVStream *stream, const struct hdr_metadata *hdr)
{
    AVMasteringDisplayMetadata screen = screen_of(hdr);
    AVContentLightMetadata content = {(unsigned)hdr->content_peak, (unsigned)hdr->content_mean};
    int code = screen.has_primaries || screen.has_luminance
                   ? versions_add_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, &screen,
                                            sizeof screen)
                   : 0;
    return code < 0 || !content.MaxCLL
               ? code
               : versions_add_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &content,
                                        sizeof content);
}

/* The chain of a recording may change at any time, and with it the order of the fields. */
static enum field_order fields_for(const struct video_encoding *encoding,
                                   const struct video_writer_params *params, int height)
{
    bool kept = encoding->interlaces && !params->recording && height % 2 == 0;
    return kept ? params->origin->fields : FIELDS_NONE;
}

static void describe(AVCodecContext *context, const struct video_encoding *encoding,
                     const struct container *container, const struct video_writer_params *params,
                     struct frame_shape shape)
{
    enum field_order fields = fields_for(encoding, params, shape.height);
    /* H.264 has one colour sample for two columns, and for two rows of each field. */
    bool odd = shape.width % 2 || shape.height % (fields ? 4 : 2);
    context->width = shape.width;
    context->height = shape.height;
    context->pix_fmt = shape.transparent && container->holds_alpha    ? AV_PIX_FMT_YUVA420P
                       : odd && context->codec_id == AV_CODEC_ID_H264 ? AV_PIX_FMT_YUV444P
                                                                      : AV_PIX_FMT_YUV420P;
    context->sample_aspect_ratio = rational(frame_shape_pixel_aspect(shape));
    context->time_base = tick_for(container, params);
    if (context->codec_id == AV_CODEC_ID_MPEG4 && context->time_base.den > MPEG4_TICKS)
        context->time_base = (AVRational){1, MPEG4_TICKS};
    context->framerate = rational(params->rate);
    context->thread_count = 0;
    if (encoding->needs_bit_rate)
        context->bit_rate = llround(
            fmin(least_bit_rate + bits_per_pixel * shape.width * shape.height * params->rate,
                 most_bit_rate));
    if (params->recording)
        context->gop_size = (int)ceil(2 * params->rate);
    if (container->fixed_rate)
        context->max_b_frames = 0; /* Only time stamps could put such frames back in order. */
    if (fields) {
        context->flags |= AV_CODEC_FLAG_INTERLACED_DCT;
        context->field_order = fields == FIELDS_TOP_FIRST ? AV_FIELD_TT : AV_FIELD_BB;
    }
    tag_colours(context, params->origin, shape);
    tell_x264_of_hdr(context, &params->origin->hdr);
}

static int prepare(struct encoder *encoder, const struct video_writer_params *params,
                   enum field_order fields)
{
    const AVCodecContext *context = encoder->context;
    int code = encoder_add_stream(encoder);
    if (code < 0 || (code = tell_container_of_hdr(encoder->stream, &params->origin->hdr)) < 0)
        return code;
    encoder->stream->sample_aspect_ratio = context->sample_aspect_ratio;
    encoder->stream->avg_frame_rate = context->framerate;
    encoder->duration = FFMAX(llround(1 / params->rate / av_q2d(context->time_base)), 1);
    AVFrame *frame = encoder->frame;
    frame->format = context->pix_fmt;
    frame->width = context->width;
    frame->height = context->height;
    frame->sample_aspect_ratio = context->sample_aspect_ratio;
    frame->colorspace = context->colorspace;
    frame->color_range = context->color_range;
    versions_set_fields(frame, fields);
    return av_frame_get_buffer(frame, 0);
}

static void say_losses(const AVCodecContext *context, const struct container *container,
                       const struct video_writer_params *params, enum field_order fields)
{
    if (context->codec_id != container->usual_codec)
        log_write(params->log, LOG_NOTICE,
                  "this FFmpeg has no H.264 encoder that works for '%s', so it holds %s; install "
                  "one with libx264 for a file that plays everywhere",
                  params->name, avcodec_descriptor_get(context->codec_id)->long_name);
    if (params->origin->fields && !fields)
        log_write(params->log, LOG_NOTICE,
                  "'%s' cannot be marked as interlaced, so players will show both fields at once; "
                  "deinterlace the input first, as with ffmpeg -vf bwdif",
                  params->name);
}

int video_encoder_open(struct encoder *encoder, AVFormatContext *output,
                       const struct container *container, const struct video_writer_params *params,
                       struct frame_shape shape)
{
    for (const struct video_encoding *encoding = NULL;
         (encoding = container_next_encoding(container, encoding));) {
        int code = encoder_create(encoder, output, encoding->encoder);
        if (code >= 0) {
            describe(encoder->context, encoding, container, params, shape);
            code = encoder_open(encoder,
                                params->recording ? encoding->recording : encoding->converting);
        }
        if (code >= 0) {
            enum field_order fields = fields_for(encoding, params, shape.height);
            say_losses(encoder->context, container, params, fields);
            return prepare(encoder, params, fields);
        }
        if (code == AVERROR(ENOMEM))
            return code;
        encoder_close(encoder);
    }
    return AVERROR_ENCODER_NOT_FOUND;
}
