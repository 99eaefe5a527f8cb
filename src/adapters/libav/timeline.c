#include "adapters/libav/timeline.h"

#include <math.h>

/* A jump in time beyond these many seconds is a splice, and not a pause or one bad stamp. */
static const double longest_pause = 10, longest_setback = 1;
/* A packet that starts this near to the end of the one before simply follows it. */
static const double slack = 0.005;

static struct spliced_stream *stream_at(struct splices *splices, int index)
{
    if (index >= splices->count) {
        struct spliced_stream *streams =
            realloc(splices->streams, (size_t)(index + 1) * sizeof *streams);
        if (!streams)
            return NULL;
        splices->streams = streams;
        while (splices->count <= index)
            streams[splices->count++] = (struct spliced_stream){0};
    }
    return &splices->streams[index];
}

/* Gives how far a packet would lie from the rest with this shift, or infinity if it cannot. */
static double misfit(const struct splices *splices, const struct spliced_stream *own,
                     double decoded, double shift)
{
    double time = decoded + shift;
    /* Streams neither end nor start together, so one may overlap itself a little at a splice. */
    if (own->started && time < own->last - (shift == own->shift ? 0 : longest_setback))
        return INFINITY;
    if (own->started && shift == own->shift && time < own->next + slack)
        return 0;
    return fabs(time - splices->end) > longest_pause ? INFINITY : fabs(time - splices->end);
}

/* Streams reach a splice one after another. The first sets the shift, and the others take it over,
 * which keeps them in step. */
static void follow(struct splices *splices, struct spliced_stream *own, double decoded,
                   double shown, double duration)
{
    if (!splices->started)
        *splices = (struct splices){true, 0, shown, splices->streams, splices->count};
    double as_before = own->started ? misfit(splices, own, decoded, own->shift) : INFINITY;
    double as_others = misfit(splices, own, decoded, splices->shift);
    if (isinf(as_before) && isinf(as_others))
        splices->shift = splices->end - shown;
    double shift = as_before < as_others ? own->shift : splices->shift;
    *own = (struct spliced_stream){true, shift, decoded + shift, decoded + shift + duration};
    splices->end = fmax(splices->end, shown + shift + duration);
}

bool splices_close_up(struct splices *splices, const AVStream *stream, AVPacket *packet)
{
    struct spliced_stream *own = stream_at(splices, stream->index);
    if (!own)
        return false;
    int64_t decoded = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
    int64_t shown = packet->pts != AV_NOPTS_VALUE ? packet->pts : decoded;
    if (decoded == AV_NOPTS_VALUE)
        return true;
    double tick = av_q2d(stream->time_base);
    enum AVMediaType type = stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO)
        follow(splices, own, (double)decoded * tick, (double)shown * tick,
               (double)packet->duration * tick);
    int64_t shift = llround((own->started ? own->shift : splices->shift) / tick);
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts = av_sat_add64(packet->dts, shift);
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts = av_sat_add64(packet->pts, shift);
    return true;
}

void splices_free(struct splices *splices)
{
    free(splices->streams);
    *splices = (struct splices){0};
}

double timeline_zero(const AVFormatContext *format)
{
    return fmax((double)format->start_time / AV_TIME_BASE, 0);
}

double timeline_place(struct timeline *timeline, const AVFormatContext *format,
                      const AVStream *stream, int64_t stamp, double duration)
{
    double start = timeline_zero(format);
    double time = stamp == AV_NOPTS_VALUE
                      ? timeline->next
                      : (double)stamp * av_q2d(stream->time_base) - start + timeline->shift;
    if (timeline->started && time < timeline->last - longest_setback) {
        timeline->shift += timeline->next - time;
        time = timeline->next;
    }
    *timeline = (struct timeline){timeline->shift, time, time + duration, true};
    return time;
}
