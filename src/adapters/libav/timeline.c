#include "adapters/libav/timeline.h"

#include <math.h>

/* A jump in time beyond these many seconds is a joint, and not a pause or one bad stamp. */
static const double longest_pause = 10, longest_setback = 1;
/* A packet that starts this near to the end of the one before simply follows it. */
static const double slack = 0.005;

static struct joined_stream *stream_at(struct joints *joints, int index)
{
    if (index >= joints->count) {
        struct joined_stream *streams =
            realloc(joints->streams, (size_t)(index + 1) * sizeof *streams);
        if (!streams)
            return NULL;
        joints->streams = streams;
        while (joints->count <= index)
            streams[joints->count++] = (struct joined_stream){0};
    }
    return &joints->streams[index];
}

/* How far a packet would lie from the rest with this shift; infinite if it cannot lie there. */
static double misfit(const struct joints *joints, const struct joined_stream *own, double decoded,
                     double shift)
{
    double time = decoded + shift;
    /* Streams neither end nor start together, so one may overlap itself a little at a joint. */
    if (own->started && time < own->last - (shift == own->shift ? 0 : longest_setback))
        return INFINITY;
    if (own->started && shift == own->shift && time < own->next + slack)
        return 0;
    return fabs(time - joints->end) > longest_pause ? INFINITY : fabs(time - joints->end);
}

/* Streams reach a joint one after another. The first sets the shift, and the others take it over,
 * which keeps them in step. */
static void follow(struct joints *joints, struct joined_stream *own, double decoded, double shown,
                   double duration)
{
    if (!joints->started)
        *joints = (struct joints){true, 0, shown, joints->streams, joints->count};
    double as_before = own->started ? misfit(joints, own, decoded, own->shift) : INFINITY;
    double as_others = misfit(joints, own, decoded, joints->shift);
    if (isinf(as_before) && isinf(as_others))
        joints->shift = joints->end - shown;
    double shift = as_before < as_others ? own->shift : joints->shift;
    *own = (struct joined_stream){true, shift, decoded + shift, decoded + shift + duration};
    joints->end = fmax(joints->end, shown + shift + duration);
}

bool joints_close_up(struct joints *joints, const AVStream *stream, AVPacket *packet)
{
    struct joined_stream *own = stream_at(joints, stream->index);
    if (!own)
        return false;
    int64_t decoded = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
    int64_t shown = packet->pts != AV_NOPTS_VALUE ? packet->pts : decoded;
    if (decoded == AV_NOPTS_VALUE)
        return true;
    double tick = av_q2d(stream->time_base);
    enum AVMediaType type = stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO)
        follow(joints, own, (double)decoded * tick, (double)shown * tick,
               (double)packet->duration * tick);
    int64_t shift = llround((own->started ? own->shift : joints->shift) / tick);
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts = av_sat_add64(packet->dts, shift);
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts = av_sat_add64(packet->pts, shift);
    return true;
}

void joints_free(struct joints *joints)
{
    free(joints->streams);
    *joints = (struct joints){0};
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
