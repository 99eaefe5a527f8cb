#include "adapters/libav/input.h"

#include "base/clock.h"
#include "base/frame.h"

#include <libavutil/avstring.h>

static const double silence_seconds = 5;

static int open_local(struct input *input, const char *location)
{
    const AVInputFormat *y4m = location ? NULL : av_find_input_format("yuv4mpegpipe");
    input->format = avformat_alloc_context();
    if (!input->format)
        return AVERROR(ENOMEM);
    input->format->opaque = input;
    AVDictionary *options = NULL;
    av_dict_set(&options, "pattern_type", "none", 0); /* A % in a name means nothing. */
    int code = avformat_open_input(&input->format, location ? location : "pipe:0", y4m, &options);
    av_dict_free(&options);
    return code;
}

int input_open(struct input *input, const struct video_reader_params *params)
{
    input->remote = params->location && strncmp(params->location, "file:", 5) != 0;
    int code = input->remote ? network_open(&input->network, params, &input->format)
                             : open_local(input, params->location);
    if (code < 0)
        return code;
    input->format->opaque = input;
    input->started = true;
    input->y4m = strcmp(input->format->iformat->name, "yuv4mpegpipe") == 0;
    return 0;
}

bool input_is_broadcast(const struct input *input)
{
    return input->format->iformat->flags & AVFMT_TS_DISCONT;
}

/* libav names the demuxers of picture formats "jpeg_pipe" and so on. */
static bool holds_pictures(const AVFormatContext *format)
{
    const char *name = format->iformat->name;
    return strstr(name, "_pipe") || av_match_name(name, "image2,mjpeg");
}

/* A server that has given no length ends its answer by hanging up, which libav calls an error. */
static bool has_failed(AVIOContext *connection)
{
    return connection->error < 0 &&
           (connection->error != AVERROR(EIO) || avio_size(connection) > 0);
}

static bool has_hung_up(AVIOContext *connection)
{
    avio_r8(connection);
    if (connection->eof_reached)
        return !has_failed(connection);
    avio_skip(connection, -1);
    return false;
}

/* A file has a duration or a length, or is a picture after which the server has hung up. */
static bool has_end(const AVFormatContext *format)
{
    if (format->duration > 0)
        return true;
    /* The length of a playlist says nothing about its video. */
    if (!format->pb || av_match_name(format->iformat->name, "hls,dash,sdp"))
        return false;
    return avio_size(format->pb) > 0 || (holds_pictures(format) && has_hung_up(format->pb));
}

int input_probe(struct input *input)
{
    AVFormatContext *format = input->format;
    if (input->remote && format->max_analyze_duration == 0)
        format->max_analyze_duration = AV_TIME_BASE / 2;
    /* Y4M's header says it all, and the writer of a pipe may be waiting for our answer. */
    bool multipart = input->network.multipart;
    int code = input->y4m || multipart ? 0 : avformat_find_stream_info(format, NULL);
    input->real_time = input->remote && (multipart || !has_end(format));
    input->still = input->remote && !input->real_time && holds_pictures(format);
    return code;
}

/* libav also finds video in the cover of a song, and in any text file. */
AVStream *input_find_video(const struct input *input)
{
    int index = av_find_best_stream(input->format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    AVStream *stream = index < 0 ? NULL : input->format->streams[index];
    bool real = stream && !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
                stream->codecpar->codec_id != AV_CODEC_ID_ANSI;
    return real ? stream : NULL;
}

bool input_is_font(const AVStream *stream)
{
    const AVDictionaryEntry *type = av_dict_get(stream->metadata, "mimetype", NULL, 0);
    enum AVCodecID codec = stream->codecpar->codec_id;
    return stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT &&
           (codec == AV_CODEC_ID_TTF || codec == AV_CODEC_ID_OTF ||
            (type && av_stristr(type->value, "font")));
}

bool input_is_unread_sound(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && stream->codecpar->sample_rate == 0;
}

/* Every reader of a broadcast must see all packets, or they would disagree about its splices. */
void input_ignore(const struct input *input, AVStream *stream)
{
    if (!input_is_broadcast(input))
        stream->discard = AVDISCARD_ALL;
}

static int read_multipart(struct input *input, AVPacket *packet)
{
    struct jpeg_splitter *splitter = &input->splitter;
    size_t bytes;
    while (!(bytes = jpeg_splitter_scan(splitter))) {
        struct error ignored;
        uint8_t *room = jpeg_splitter_make_room(splitter, "", &ignored);
        if (!room || clock_now() > input->network.deadline)
            return AVERROR_INVALIDDATA;
        int got = avio_read_partial(input->format->pb, room, JPEG_SPLITTER_CHUNK);
        if (got <= 0)
            return got < 0 ? got : AVERROR_EOF;
        splitter->filled += (size_t)got;
    }
    int code = av_new_packet(packet, (int)bytes);
    if (code >= 0)
        memcpy(packet->data, splitter->data, bytes);
    jpeg_splitter_drop(splitter, bytes);
    return code;
}

int input_read(struct input *input, AVPacket *packet)
{
    AVFormatContext *format = input->format;
    input->network.deadline = input->remote ? clock_now() + silence_seconds : INFINITY;
    if (input->network.multipart)
        return read_multipart(input, packet);
    int64_t before = input->y4m ? avio_tell(format->pb) : 0;
    int code;
    /* A transport stream asks to be read again after each 64 KiB without a packet. */
    while ((code = av_read_frame(format, packet)) == AVERROR(EAGAIN) &&
           clock_now() < input->network.deadline)
        continue;
    if (code >= 0 && input_is_broadcast(input) &&
        !splices_close_up(&input->splices, format->streams[packet->stream_index], packet))
        code = AVERROR(ENOMEM);
    bool ended_inside = input->y4m && code < 0 && avio_tell(format->pb) > before;
    /* Where recordings are joined, a transport stream calls a whole packet corrupt. */
    bool corrupt = code >= 0 && packet->flags & AV_PKT_FLAG_CORRUPT && !input_is_broadcast(input);
    bool lost_connection = input->remote && format->pb && has_failed(format->pb);
    if (input->remote && code == AVERROR(EIO) && format->pb && format->pb->error &&
        !lost_connection)
        code = AVERROR_EOF;
    if (ended_inside || corrupt || lost_connection || (code < 0 && code != AVERROR_EOF))
        input->damaged = true;
    return code;
}

void input_close(struct input *input)
{
    input->network.deadline = 0;
    avformat_close_input(&input->format);
    network_close(&input->network);
    jpeg_splitter_free(&input->splitter);
    splices_free(&input->splices);
}

struct codec_name input_codec_name(const AVStream *stream)
{
    const AVCodecParameters *kind = stream->codecpar;
    struct codec_name name = {"unknown"};
    if (kind->codec_id != AV_CODEC_ID_NONE)
        av_strlcpy(name.text, avcodec_get_name(kind->codec_id), sizeof name.text);
    else if (kind->codec_tag)
        av_fourcc_make_string(name.text, kind->codec_tag);
    return name;
}

/* WebM keeps transparency beside the frames, where only the decoders of libvpx look for it. */
static bool has_side_alpha(const AVStream *stream)
{
    const AVDictionaryEntry *mode = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
    enum AVCodecID codec = stream->codecpar->codec_id;
    return mode && strcmp(mode->value, "1") == 0 &&
           (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9);
}

static const AVCodec *decoder_for(const AVStream *stream)
{
    enum AVCodecID id = stream->codecpar->codec_id;
    return has_side_alpha(stream)
               ? avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9")
               : avcodec_find_decoder(id);
}

int input_open_decoder(struct input *input, const AVStream *stream, AVCodecContext **decoder)
{
    const AVCodec *codec = decoder_for(stream);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    AVCodecContext *context = *decoder = avcodec_alloc_context3(codec);
    int code = context ? avcodec_parameters_to_context(context, stream->codecpar) : AVERROR(ENOMEM);
    if (code < 0)
        return code;
    context->opaque = input;
    context->pkt_timebase = stream->time_base;
    context->max_pixels = (int64_t)FRAME_MAX_SIDE * FRAME_MAX_SIDE;
    context->thread_count = 0;
    if (input->real_time)
        context->thread_type = FF_THREAD_SLICE; /* Frame threads each delay the picture. */
    return avcodec_open2(context, codec, NULL);
}

/* Damage is a demuxer's error after the header, a missing part of a playlist, or a picture that a
 * decoder has patched. Other errors of decoders, and those about a header, often do no harm. */
void input_on_log(void *sender, int level, const char *format, va_list arguments)
{
    if (!sender)
        return;
    const AVClass *class = *(const AVClass **)sender;
    if (level <= AV_LOG_ERROR && strcmp(class->class_name, "URLContext") == 0) {
        char message[256];
        vsnprintf(message, sizeof message, format, arguments);
        network_note_message(message);
    }
    struct input *input = NULL;
    bool lost = av_strstart(format, "concealing", NULL) ||
                av_strstart(format, "Failed to open segment", NULL);
    if (class == avformat_get_class() && (lost || level <= AV_LOG_ERROR))
        input = ((AVFormatContext *)sender)->opaque;
    else if (class == avcodec_get_class() && lost)
        input = ((AVCodecContext *)sender)->opaque;
    if (input && (lost || input->started))
        input->damaged = true;
}
