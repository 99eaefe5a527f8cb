#include "libav/writer.h"

#include "base/io.h"
#include "base/numbers.h"
#include "libav/pixels.h"
#include "libav/tracks.h"

#include <libavutil/avstring.h>
#include <math.h>

/* A second, in a recording, and in a format that has to write each tick. */
enum { RECORDING_TICKS = 90000, COUNTED_TICKS = 120 };

struct video_writer {
    struct video_writer_params params;
    const struct container *container;
    AVFormatContext *output;
    struct encoder encoder;
    struct pixels pixels;
    struct tracks tracks;
    double start, end; /* the frames' time that is 0 in the file; where they end there */
    long frames;
};

static bool check(const struct video_writer *writer, int code, struct error *error)
{
    AVIOContext *file = writer->output ? writer->output->pb : NULL;
    if (file && file->error < 0)
        return io_fail_write(writer->params.name, AVUNERROR(file->error), error);
    return code >= 0 || error_fail(error, "cannot encode '%s': %s; try another format",
                                   writer->params.name, av_err2str(code));
}

static AVRational rational(double value)
{
    struct fraction fraction = numbers_fraction(value);
    return (AVRational){fraction.numerator, fraction.denominator};
}

static AVRational tick_for(const struct video_writer *writer)
{
    const struct video_writer_params *params = &writer->params;
    struct fraction own = params->origin->tick;
    if (writer->container->fixed_rate)
        return av_inv_q(rational(fmax(params->rate, params->origin->varying ? COUNTED_TICKS : 0)));
    if (params->recording)
        return (AVRational){1, RECORDING_TICKS};
    return own.numerator ? (AVRational){own.numerator, own.denominator}
                         : av_inv_q(rational(params->rate));
}

/* Colours that a source does not name are those of the screen. */
static void tag_colours(AVCodecContext *context, const struct origin *origin,
                        struct frame_shape shape)
{
    enum colour_matrix matrix = frame_shape_tagged(shape).matrix;
    bool primaries = origin->primaries && origin->primaries != AVCOL_PRI_UNSPECIFIED;
    bool transfer = origin->transfer && origin->transfer != AVCOL_TRC_UNSPECIFIED;
    context->colorspace = pixels_space(matrix == MATRIX_UNTAGGED ? MATRIX_709 : matrix);
    context->color_range = AVCOL_RANGE_MPEG;
    context->color_primaries =
        primaries ? (enum AVColorPrimaries)origin->primaries : AVCOL_PRI_BT709;
    context->color_trc =
        transfer ? (enum AVColorTransferCharacteristic)origin->transfer : AVCOL_TRC_BT709;
    context->chroma_sample_location =
        origin->colour_at_left ? AVCHROMA_LOC_LEFT : AVCHROMA_LOC_CENTER;
}

static int add_video(struct video_writer *writer, struct frame_shape shape)
{
    const struct video_encoding *encoding = writer->container->video;
    struct encoder *encoder = &writer->encoder;
    bool recording = writer->params.recording;
    int code = encoder_create(encoder, writer->output, encoding->encoder);
    if (code < 0)
        return code;
    AVCodecContext *context = encoder->context;
    bool odd = shape.width % 2 || shape.height % 2;
    context->width = shape.width;
    context->height = shape.height;
    context->pix_fmt = odd && encoding->even_sides ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV420P;
    context->sample_aspect_ratio = rational(frame_shape_pixel_aspect(shape));
    context->time_base = tick_for(writer);
    context->framerate = rational(writer->params.rate);
    context->thread_count = 0;
    if (recording)
        context->gop_size = (int)ceil(2 * writer->params.rate);
    if (writer->container->fixed_rate)
        context->max_b_frames = 0; /* only time stamps could put them back in order */
    tag_colours(context, writer->params.origin, shape);
    if ((code = encoder_open(encoder, recording ? encoding->recording : encoding->converting)) < 0)
        return code;

    encoder->stream->sample_aspect_ratio = context->sample_aspect_ratio;
    encoder->stream->avg_frame_rate = context->framerate;
    encoder->duration = FFMAX(llround(1 / writer->params.rate / av_q2d(context->time_base)), 1);
    encoder->frame->format = context->pix_fmt;
    encoder->frame->width = shape.width;
    encoder->frame->height = shape.height;
    encoder->frame->colorspace = context->colorspace;
    return av_frame_get_buffer(encoder->frame, 0);
}

static int write_header(struct video_writer *writer)
{
    AVDictionary *options = NULL;
    /* Otherwise an MP4 plays only once its index has been written, by going back to its start. */
    if (writer->params.recording || writer->params.origin->fleeting ||
        !writer->output->pb->seekable) {
        av_dict_parse_string(&options, writer->container->growing, "=", ":", 0);
        writer->output->flush_packets = 1;
    }
    int code = avformat_write_header(writer->output, &options);
    av_dict_free(&options);
    return code;
}

static int start(struct video_writer *writer, struct frame_shape shape)
{
    const struct video_writer_params *params = &writer->params;
    int code =
        avformat_alloc_output_context2(&writer->output, NULL, writer->container->muxer, NULL);
    if (code < 0 || (code = add_video(writer, shape)) < 0)
        return code;
    if (params->origin->tracks && !params->recording &&
        (code = tracks_open(&writer->tracks, params, writer->container, writer->output)) < 0)
        return code;
    writer->output->url = av_asprintf("file:%s", params->path);
    code = writer->output->url
               ? avio_open(&writer->output->pb, writer->output->url, AVIO_FLAG_WRITE)
               : AVERROR(ENOMEM);
    return code < 0 ? code : write_header(writer);
}

struct video_writer *writer_open(const struct video_writer_params *params,
                                 const struct frame *first, struct error *error)
{
    struct video_writer *writer = error_allocate(sizeof *writer, error);
    if (!writer)
        return NULL;
    *writer = (struct video_writer){.params = *params,
                                    .container = container_for(params->name),
                                    .start = params->recording ? first->time : 0};
    if (check(writer, start(writer, first->shape), error))
        return writer;
    writer_close(writer);
    return NULL;
}

bool writer_write(struct video_writer *writer, const struct frame *frame, struct error *error)
{
    struct encoder *encoder = &writer->encoder;
    double tick = av_q2d(encoder->context->time_base), time = frame->time - writer->start;
    int64_t stamp = llround(time / tick);
    if (writer->frames > 0 && stamp <= encoder->last_stamp) {
        if (writer->params.recording)
            return true; /* one more frame in this tick would slow it down */
        stamp = encoder->last_stamp + 1;
    }
    if (!check(writer, av_frame_make_writable(encoder->frame), error) ||
        !pixels_export(&writer->pixels, frame, encoder->frame, error))
        return false;
    encoder->frame->pts = encoder->last_stamp = stamp;
    encoder->last_duration = FFMAX(llround(frame->duration / tick), 1);
    writer->end = time + frame->duration;
    writer->frames++;
    int code = encoder_write(encoder, encoder->frame);
    return check(writer, code < 0 ? code : tracks_write_until(&writer->tracks, time), error);
}

bool writer_finish(struct video_writer *writer, bool whole, struct error *error)
{
    int code = encoder_write(&writer->encoder, NULL);
    if (code >= 0 &&
        (code = tracks_write_until(&writer->tracks, whole ? INFINITY : writer->end)) >= 0 &&
        (code = tracks_finish(&writer->tracks)) >= 0)
        code = av_write_trailer(writer->output);
    return check(writer, code, error);
}

void writer_close(struct video_writer *writer)
{
    tracks_close(&writer->tracks);
    pixels_close(&writer->pixels);
    encoder_close(&writer->encoder);
    if (writer->output)
        avio_closep(&writer->output->pb);
    avformat_free_context(writer->output);
    free(writer);
}
