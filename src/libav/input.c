#include "libav/input.h"

#include "base/clock.h"
#include "base/frame.h"

#include <math.h>

static const double connect_seconds = 10, silence_seconds = 5;

/* Jumps in time beyond these are breaks, and not a pause or one bad stamp. */
static const double longest_pause = 10, longest_setback = 1;

static int is_overdue(void *context)
{
    const struct input *input = context;
    return input->remote && clock_now() > input->deadline;
}

int input_open(struct input *input, const char *location)
{
    input->remote = location && strncmp(location, "file:", 5) != 0;
    input->deadline = clock_now() + connect_seconds;
    input->format = avformat_alloc_context();
    if (!input->format)
        return AVERROR(ENOMEM);
    input->format->interrupt_callback = (AVIOInterruptCB){is_overdue, input};

    const AVInputFormat *y4m = av_find_input_format("yuv4mpegpipe");
    AVDictionary *options = NULL;
    av_dict_set(&options, "rtsp_flags", "prefer_tcp", 0); /* UDP loses packets */
    av_dict_set(&options, "pattern_type", "none", 0);     /* a % in a name means nothing */
    int code = avformat_open_input(&input->format, location ? location : "pipe:0",
                                   location ? NULL : y4m, &options);
    av_dict_free(&options);
    if (code < 0)
        return code;
    input->format->opaque = input; /* only now, since complaints of a header are no damage */
    input->y4m = input->format->iformat == y4m;
    return 0;
}

bool input_is_broadcast(const struct input *input)
{
    return input->format->iformat->flags & AVFMT_TS_DISCONT;
}

int input_probe(struct input *input)
{
    AVFormatContext *format = input->format;
    if (input->remote)
        format->max_analyze_duration = AV_TIME_BASE / 2;
    /* Y4M's header says it all, and the writer of a pipe may be waiting for our answer. */
    int code = input->y4m ? 0 : avformat_find_stream_info(format, NULL);
    input->real_time = input->remote && format->duration <= 0;
    return code;
}

int input_read(struct input *input, AVPacket *packet)
{
    AVFormatContext *format = input->format;
    input->deadline = clock_now() + silence_seconds;
    int64_t before = input->y4m ? avio_tell(format->pb) : 0;
    int code;
    /* A transport stream asks to be read again after each 64 KiB without a packet. */
    while ((code = av_read_frame(format, packet)) == AVERROR(EAGAIN) && !is_overdue(input))
        continue;
    bool ended_inside = input->y4m && code < 0 && avio_tell(format->pb) > before;
    /* Where recordings are joined, a transport stream calls a whole packet corrupt. */
    bool corrupt = code >= 0 && packet->flags & AV_PKT_FLAG_CORRUPT && !input_is_broadcast(input);
    if (ended_inside || corrupt || (code < 0 && code != AVERROR_EOF))
        input->damaged = true;
    return code;
}

void input_close(struct input *input)
{
    input->deadline = 0;
    avformat_close_input(&input->format);
}

int input_open_decoder(struct input *input, const AVStream *stream, AVCodecContext **decoder)
{
    const AVCodec *codec = avcodec_find_decoder(stream->codecpar->codec_id);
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
        context->thread_type = FF_THREAD_SLICE; /* threads for frames hold each one back */
    return avcodec_open2(context, codec, NULL);
}

/* Decoders call much an error that does no harm, so only their patching of a picture counts. */
void input_hear(void *speaker, int level, const char *format, va_list arguments)
{
    (void)arguments;
    if (!speaker)
        return;
    const AVClass *class = *(const AVClass **)speaker;
    struct input *input = NULL;
    if (class == avformat_get_class() && level <= AV_LOG_ERROR)
        input = ((AVFormatContext *)speaker)->opaque;
    else if (class == avcodec_get_class() && strncmp(format, "concealing", 10) == 0)
        input = ((AVCodecContext *)speaker)->opaque;
    if (input)
        input->damaged = true;
}

double timeline_place(struct timeline *timeline, const struct input *input, const AVStream *stream,
                      int64_t stamp, double duration)
{
    const AVFormatContext *format = input->format;
    double start = fmax((double)format->start_time / AV_TIME_BASE, 0);
    double time = stamp == AV_NOPTS_VALUE
                      ? timeline->next
                      : (double)stamp * av_q2d(stream->time_base) - start + timeline->shift;
    bool broken = input_is_broadcast(input)
                      ? time < timeline->last || time > timeline->next + longest_pause
                      : time < timeline->last - longest_setback;
    if (timeline->started && broken) {
        timeline->shift += timeline->next - time;
        time = timeline->next;
    }
    *timeline = (struct timeline){timeline->shift, time, time + duration, true};
    return time;
}
