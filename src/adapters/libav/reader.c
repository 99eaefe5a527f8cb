#include "adapters/libav/reader.h"

#include "adapters/libav/colours.h"
#include "adapters/libav/facts.h"
#include "adapters/libav/pixels.h"
#include "adapters/libav/versions.h"
#include "base/clock.h"
#include "base/path.h"

#include <math.h>

static const double usual_duration = 1.0 / 30;

struct video_reader {
    struct video_reader_params params;
    struct input input;
    AVStream *stream;
    AVCodecContext *decoder;
    AVCodecParserContext *parser; /* for changes_size(), or NULL */
    AVPacket *packet;
    bool resizing; /* The packet has a new size, and waits until the decoder is empty. */
    AVFrame *decoded;
    bool held;      /* The next read gives `decoded`. */
    double arrived; /* when the last packet of that frame was read */
    int last_error; /* the last failure, as a code of libav's */
    long frames;

    double rate;
    struct orientation orientation;
    bool transparent;
    struct colours colours;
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
static void send_packet(struct video_reader *reader)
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

/* Puts the next frame into `decoded`. Returns false at the end of the video. */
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
            send_packet(reader);
        else
            note_decoder_error(reader, code);
    }
    if (decoded->decode_error_flags || decoded->flags & AV_FRAME_FLAG_CORRUPT)
        reader->input.damaged = true;

    if (!reader->input.y4m)
        colours_complete(decoded);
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
    int64_t stamp = reader->input.still ? AV_NOPTS_VALUE : decoded->best_effort_timestamp;
    frame->time = timeline_place(&reader->timeline, reader->input.format, reader->stream, stamp,
                                 frame->duration);
    frame->captured = reader->arrived;
    frame->decode_ms = clock_ms_since(reader->arrived);
}

static struct frame_shape shape_of(const struct video_reader *reader, const AVFrame *converted)
{
    struct frame_shape shape = pixels_shape_of(converted, reader->orientation);
    shape.transparent = reader->transparent && shape.format == PIXEL_BGRA;
    return shape;
}

/* Gives the decoded frame in colours that the device can take, or NULL on failure. */
static const AVFrame *convert(struct video_reader *reader, struct error *error)
{
    AVFrame *decoded = reader->decoded;
    if (decoded->format == AV_PIX_FMT_BGRA && !reader->transparent)
        decoded->format = AV_PIX_FMT_BGR0;
    return colours_check(decoded, reader->params.name, error)
               ? colours_convert(&reader->colours, decoded, error)
               : NULL;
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
    const AVFrame *converted = convert(reader, error);
    struct frame *frame = converted ? pool_acquire(pool, shape_of(reader, converted), error) : NULL;
    if (!frame || !pixels_import(&reader->pixels, converted, reader->orientation, frame, error)) {
        frame_release(&frame);
        return false;
    }
    set_times(reader, frame);
    reader->frames++;
    *result = frame;
    return true;
}

void reader_repeat(struct video_reader *reader)
{
    reader->held = true;
}

bool reader_verify(const struct video_reader *reader, struct error *error)
{
    /* libav skips a part of a playlist that it cannot fetch. */
    if (reader->input.network.failure)
        return network_explain(reader->params.name, reader->input.network.failure, error);
    return !reader->input.damaged ||
           error_fail(error,
                      "%s is damaged or cut short, and gave %ld frame%s; get another copy for "
                      "the rest",
                      reader->params.name, reader->frames, reader->frames == 1 ? "" : "s");
}

void reader_close(struct video_reader *reader)
{
    pixels_close(&reader->pixels);
    colours_close(&reader->colours);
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
    int failure = reader->input.network.failure;
    if (reader->input.remote)
        return network_explain(name, failure ? failure : code, error);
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

static bool choose_stream(struct video_reader *reader, struct error *error)
{
    reader->stream = input_find_video(&reader->input);
    return reader->stream ||
           error_fail(error, "%s holds no video; give a video, a picture or a folder of pictures",
                      reader->params.name);
}

static bool start(struct video_reader *reader, struct error *error)
{
    struct input *input = &reader->input;
    if (reader->params.ca_file && reader->params.location && path_is_url(reader->params.location) &&
        !tunnel_check_ca_file(reader->params.ca_file, error))
        return false;
    int code = input_open(input, &reader->params);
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
                          input_codec_name(reader->stream).text, reader->params.name,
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

static bool learn(struct video_reader *reader, struct video_facts *facts, struct error *error)
{
    const AVFrame *first = reader->decoded;
    struct hdr_metadata hdr = colours_hdr_of(first, reader->stream);
    reader->colours.keeps_hdr = reader->params.keeps_hdr;
    reader->colours.peak_nits = hdr.content_peak > 0 ? hdr.content_peak : hdr.brightest;
    reader->orientation = facts_orientation(reader->stream, first);
    reader->transparent = facts_declare_alpha(&reader->input, reader->stream, first);
    const AVFrame *converted = convert(reader, error);
    if (!converted)
        return false;
    *facts = facts_of(&reader->input, reader->stream, first);
    reader->rate = facts->rate;
    facts->shape = shape_of(reader, converted);
    /* libav gives alpha to every GIF and palette, though few of them have any. */
    if (first->format == AV_PIX_FMT_PAL8 || reader->decoder->codec_id == AV_CODEC_ID_GIF)
        facts->shape.transparent &= facts_show_alpha(first);
    if (colours_are_mapped(&reader->colours, first)) {
        facts->origin.tone_mapped = tone_map_is_hdr((int)first->color_trc);
    } else {
        facts->origin.primaries = (int)first->color_primaries;
        facts->origin.transfer = (int)first->color_trc;
        facts->origin.hdr = hdr;
    }
    return true;
}

struct video_reader *reader_open(const struct video_reader_params *params,
                                 struct video_facts *facts, struct error *error)
{
    struct video_reader *reader = error_allocate(sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->params = *params;
    if (start(reader, error) && learn(reader, facts, error))
        return reader;
    reader_close(reader);
    return NULL;
}
