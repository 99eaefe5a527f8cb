#include "libav/reader.h"

#include "base/clock.h"
#include "libav/input.h"
#include "libav/pixels.h"
#include "libav/versions.h"

#include <math.h>

static const double usual_duration = 1.0 / 30;

struct video_reader {
    struct video_reader_params params;
    struct input input;
    AVStream *stream;
    AVCodecContext *decoder;
    AVCodecParserContext *parser; /* for changes_size(), or NULL */
    AVPacket *packet;
    bool resizing; /* the packet waits until the decoder is empty */
    AVFrame *decoded;
    bool held;      /* `decoded` has not been handed on */
    double arrived; /* when its last packet did */
    int last_error; /* of libav's */
    long frames;

    double rate;
    struct orientation orientation;
    struct timeline timeline;
    struct pixels pixels;
};

static void note_decoder_error(struct video_reader *reader, int code)
{
    if (code >= 0 || code == AVERROR_EOF)
        return;
    reader->last_error = code;
    /* A broadcast may be joined at any byte, and then starts with what cannot be decoded. */
    if (reader->frames > 0 || !input_is_broadcast(&reader->input))
        reader->input.damaged = true;
}

/* The H.264 and MPEG-2 decoders drop the frames that they hold when the size changes. */
static bool changes_size(struct video_reader *reader, const AVPacket *packet)
{
    AVCodecParserContext *parser = reader->parser;
    if (!parser || !(packet->flags & AV_PKT_FLAG_KEY))
        return false;
    int width = parser->width, height = parser->height;
    av_parser_parse2(parser, reader->decoder, &(uint8_t *){NULL}, &(int){0}, packet->data,
                     packet->size, AV_NOPTS_VALUE, AV_NOPTS_VALUE, -1);
    return width > 0 && (parser->width != width || parser->height != height);
}

/* Gives the decoder a packet, or has it give up all its frames. */
static void feed(struct video_reader *reader)
{
    AVPacket *packet = reader->packet;
    int code = 0;
    if (!reader->resizing)
        do {
            av_packet_unref(packet);
            code = input_read(&reader->input, packet);
        } while (code >= 0 && (packet->stream_index != reader->stream->index || packet->size == 0));
    if (code < 0 && code != AVERROR_EOF)
        reader->last_error = code;
    reader->arrived = clock_now();
    reader->resizing = code >= 0 && changes_size(reader, packet);
    bool drain = code < 0 || reader->resizing;
    note_decoder_error(reader, avcodec_send_packet(reader->decoder, drain ? NULL : packet));
}

/* False at the end. */
static bool decode(struct video_reader *reader)
{
    AVFrame *decoded = reader->decoded;
    reader->arrived = clock_now();
    for (int code; (code = avcodec_receive_frame(reader->decoder, decoded)) < 0;) {
        if (code == AVERROR_EOF && !reader->resizing)
            return false;
        if (code == AVERROR_EOF)
            avcodec_flush_buffers(reader->decoder);
        else if (code == AVERROR(EAGAIN))
            feed(reader);
        else
            note_decoder_error(reader, code);
    }
    if (decoded->decode_error_flags || decoded->flags & AV_FRAME_FLAG_CORRUPT)
        reader->input.damaged = true;

    struct frame_shape tags = reader->params.tags;
    if (tags.matrix != MATRIX_UNTAGGED)
        decoded->colorspace = pixels_space(tags.matrix);
    if (tags.range != RANGE_UNTAGGED)
        decoded->color_range = tags.range == RANGE_FULL ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    decoded->sample_aspect_ratio =
        av_guess_sample_aspect_ratio(reader->input.format, reader->stream, decoded);
    return true;
}

static void set_times(struct video_reader *reader, struct frame *frame)
{
    const AVFrame *decoded = reader->decoded;
    double duration = (double)versions_frame_duration(decoded) * av_q2d(reader->stream->time_base);
    frame->duration = duration > 0       ? duration
                      : reader->rate > 0 ? 1 / reader->rate
                                         : usual_duration;
    frame->time = timeline_place(&reader->timeline, &reader->input, reader->stream,
                                 decoded->best_effort_timestamp, frame->duration);
    frame->captured = reader->arrived;
    frame->decode_ms = clock_ms_since(reader->arrived);
}

bool reader_read(struct video_reader *reader, struct pool *pool, struct frame **result,
                 struct error *error)
{
    *result = NULL;
    if (reader->held)
        reader->arrived = clock_now();
    else if (!decode(reader))
        return true;
    reader->held = false;
    struct frame *frame =
        pool_acquire(pool, pixels_shape_of(reader->decoded, reader->orientation), error);
    if (!frame ||
        !pixels_import(&reader->pixels, reader->decoded, reader->orientation, frame, error)) {
        frame_release(&frame);
        return false;
    }
    set_times(reader, frame);
    reader->frames++;
    *result = frame;
    return true;
}

bool reader_verify(const struct video_reader *reader, struct error *error)
{
    return !reader->input.damaged ||
           error_fail(error,
                      "%s is damaged or cut short, and gave %ld frame%s; get another copy for "
                      "the rest",
                      reader->params.name, reader->frames, reader->frames == 1 ? "" : "s");
}

void reader_close(struct video_reader *reader)
{
    pixels_close(&reader->pixels);
    av_frame_free(&reader->decoded);
    av_packet_free(&reader->packet);
    av_parser_close(reader->parser);
    avcodec_free_context(&reader->decoder);
    input_close(&reader->input);
    free(reader);
}

static bool explain(const struct video_reader *reader, int code, struct error *error)
{
    const char *name = reader->params.name;
    if (!reader->params.location)
        return error_fail(
            error,
            "standard input is not Y4M within the limit of %d pixels a side; give ffmpeg -f "
            "yuv4mpegpipe, or describe raw frames as in --input-format bgra --size 1280x720",
            FRAME_MAX_SIDE);
    if (code == AVERROR_HTTP_UNAUTHORIZED || code == AVERROR_HTTP_FORBIDDEN)
        return error_fail(error, "%s refuses the login; check the user and password in the URL",
                          name);
    if (reader->input.remote)
        return error_fail(error, "cannot reach %s: %s; check the address and the camera", name,
                          code == AVERROR_EXIT ? "it does not answer" : av_err2str(code));
    if (code == AVERROR(EACCES))
        return error_fail(error, "cannot read %s: %s; check its permissions", name,
                          av_err2str(code));
    return error_fail(error,
                      "%s is no video, is too damaged to read, or is over the limit of %d pixels a "
                      "side; check it with ffprobe",
                      name, FRAME_MAX_SIDE);
}

static bool check_sizes(const AVFormatContext *format, struct error *error)
{
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVCodecParameters *stream = format->streams[i]->codecpar;
        if (!frame_size_check(stream->width, stream->height, error))
            return false;
    }
    return true;
}

/* libav also finds video in the cover of a song, and in any text file. */
static bool choose_stream(struct video_reader *reader, struct error *error)
{
    AVFormatContext *format = reader->input.format;
    int index = av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    reader->stream = index < 0 ? NULL : format->streams[index];
    return (reader->stream && !(reader->stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
            reader->stream->codecpar->codec_id != AV_CODEC_ID_ANSI) ||
           error_fail(error, "%s holds no video; give a video, a picture or a folder of pictures",
                      reader->params.name);
}

static bool start(struct video_reader *reader, struct error *error)
{
    struct input *input = &reader->input;
    int code = input_open(input, reader->params.location);
    if (code < 0)
        return explain(reader, code, error);
    if (!check_sizes(input->format, error))
        return false;
    if ((code = input_probe(input)) < 0)
        return explain(reader, code, error);
    if (!check_sizes(input->format, error) || !choose_stream(reader, error))
        return false;
    if ((code = input_open_decoder(input, reader->stream, &reader->decoder)) < 0)
        return error_fail(error, "cannot decode the %s video in %s: %s; convert it to H.264",
                          avcodec_get_name(reader->stream->codecpar->codec_id), reader->params.name,
                          av_err2str(code));
    enum AVCodecID codec = reader->decoder->codec_id;
    if ((codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_MPEG2VIDEO) &&
        (reader->parser = av_parser_init((int)codec)))
        reader->parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    reader->packet = av_packet_alloc();
    reader->decoded = av_frame_alloc();
    if (!reader->packet || !reader->decoded)
        return error_memory(error);
    reader->held = decode(reader);
    if (!reader->held && input->remote)
        return explain(reader, reader->last_error ? reader->last_error : AVERROR_EOF, error);
    return reader->held ||
           (reader_verify(reader, error) &&
            error_fail(error, "%s holds no frames; check what wrote it", reader->params.name));
}

/* A stored pixel at (x, y) is shown at (a x + c y, b x + d y). Angles go to the nearest quarter. */
static struct orientation orientation_of(const AVStream *stream, const AVFrame *first)
{
    /* It is the container's, or else the codec's, as in H.264's SEI and JPEG's EXIF. */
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

static double rate_of(AVRational rate)
{
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
}

static struct video_facts facts_of(const struct video_reader *reader)
{
    const AVFormatContext *format = reader->input.format;
    const AVStream *stream = reader->stream;
    const AVFrame *first = reader->decoded;
    double seconds = format->duration > 0   ? (double)format->duration / AV_TIME_BASE
                     : stream->duration > 0 ? (double)stream->duration * av_q2d(stream->time_base)
                                            : 0;
    struct video_facts facts = {
        .shape = pixels_shape_of(first, reader->orientation),
        .rate = reader->rate,
        .deep = pixels_are_deep(first->format),
        .real_time = reader->input.real_time,
        .origin = {.frames = lround(seconds * reader->rate),
                   .tick = {stream->time_base.num, stream->time_base.den},
                   .varying = av_cmp_q(stream->avg_frame_rate, stream->r_frame_rate) != 0,
                   .y4m = reader->input.y4m,
                   .primaries = (int)first->color_primaries,
                   .transfer = (int)first->color_trc,
                   .colour_at_left = first->chroma_location == AVCHROMA_LOC_LEFT},
    };
    for (unsigned i = 0; i < format->nb_streams; i++) {
        enum AVMediaType type = format->streams[i]->codecpar->codec_type;
        facts.has_tracks |= type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE;
    }
    return facts;
}

struct video_reader *reader_open(const struct video_reader_params *params,
                                 struct video_facts *facts, struct error *error)
{
    struct video_reader *reader = error_allocate(sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->params = *params;
    if (!start(reader, error)) {
        reader_close(reader);
        return NULL;
    }
    double peak_rate = rate_of(av_guess_frame_rate(reader->input.format, reader->stream, NULL));
    double mean_rate = rate_of(reader->stream->avg_frame_rate);
    /* AVI counts the empty chunks between frames too. */
    reader->rate =
        peak_rate > 0 && (mean_rate == 0 || mean_rate > peak_rate) ? peak_rate : mean_rate;
    if (reader->rate >= 1000 && !reader->input.y4m)
        reader->rate = 0; /* only the unit of its times */
    reader->orientation = orientation_of(reader->stream, reader->decoded);
    *facts = facts_of(reader);
    return reader;
}
