#include "adapters/libav/prescan.h"

#include "adapters/libav/input.h"

#include <math.h>

/* The rate is chosen from this many frames at most, or from those in the first bytes. */
enum { SCANNED_FRAMES = 4096, SCANNED_BYTES = 1 << 28 };

/* In seconds: how far a frame may be moved, and the shortest pause in sound that counts as one. */
static const double largest_move = 0.025, shortest_gap = 0.1;

/* Frames that lie closer together have faulty stamps, which no rate would suit. */
static const double same_time = 0.002;

static AVPacket *start(struct input *input, const struct video_file *file)
{
    bool opened = !file->facts.remote && input_open(input, &file->params) >= 0;
    return opened && input_probe(input) >= 0 ? av_packet_alloc() : NULL;
}

/* Lists the times of the first frames in order. If the video has no more frames, the time of its
 * end comes last. */
static int list_times(struct input *input, AVPacket *packet, double times[SCANNED_FRAMES + 1])
{
    const AVStream *video = input_find_video(input);
    int count = 0, code = 0;
    double end = -INFINITY;
    for (long bytes = 0; video && count < SCANNED_FRAMES && bytes < SCANNED_BYTES &&
                         (code = input_read(input, packet)) >= 0;
         av_packet_unref(packet)) {
        bytes += packet->size;
        int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
        double tick = av_q2d(video->time_base), time = (double)stamp * tick;
        /* What lies before the first key frame cannot be decoded. */
        bool shown = count > 0 ? time > times[0] : packet->flags & AV_PKT_FLAG_KEY;
        if (packet->stream_index != video->index || packet->size == 0 || stamp == AV_NOPTS_VALUE ||
            !shown)
            continue;
        times[count++] = time;
        end = fmax(end, time + (double)packet->duration * tick);
    }
    if (code < 0 && count > 0)
        times[count++] = end;
    numbers_sort(times, count);
    return count;
}

/* Tells whether, at this rate, each frame gets a slot of its own close to its time. */
static bool fits(const double *times, int count, double rate)
{
    double place = 0;
    for (int i = 1; i < count; i++) {
        if (times[i] - times[i - 1] < same_time)
            continue;
        place = fmax(place + 1, round((times[i] - times[0]) * rate));
        if (fabs(place / rate - (times[i] - times[0])) > largest_move)
            return false;
    }
    return true;
}

double prescan_even_rate(const struct video_file *file)
{
    const double rates[] = {file->facts.rate, 10, 20, 25, 30, 50, 60, 120, 240};
    struct input input = {0};
    AVPacket *packet = start(&input, file);
    double times[SCANNED_FRAMES + 1];
    int count = packet ? list_times(&input, packet, times) : 0;
    av_packet_free(&packet);
    input_close(&input);
    for (int i = 0; count > 1 && i < COUNT_OF(rates); i++)
        if (rates[i] > 0 && fits(times, count, rates[i]))
            return rates[i];
    return 0;
}

bool prescan_verify(const struct video_reader_params *params, struct error *error)
{
    struct input input = {0};
    AVPacket *packet = start(&input, &(struct video_file){.params = *params});
    for (long bytes = 0; packet && bytes < SCANNED_BYTES && input_read(&input, packet) >= 0;
         av_packet_unref(packet))
        bytes += packet->size;
    bool damaged = input.damaged;
    av_packet_free(&packet);
    input_close(&input);
    return !damaged ||
           error_fail(error, "%s is damaged or cut short; get another copy", params->name);
}

void prescan_sound_gaps(const struct video_file *file, bool *gaps, int count)
{
    struct input input = {0};
    struct timeline *timelines = calloc((size_t)count, sizeof *timelines);
    AVPacket *packet = timelines ? start(&input, file) : NULL;
    for (; packet && input_read(&input, packet) >= 0; av_packet_unref(packet)) {
        AVStream *stream = input.format->streams[packet->stream_index];
        if (stream->index >= count || stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO) {
            input_ignore(&input, stream);
            continue;
        }
        struct timeline *timeline = &timelines[stream->index], before = *timeline;
        double time = timeline_place(timeline, input.format, stream, packet->pts,
                                     (double)packet->duration * av_q2d(stream->time_base));
        gaps[stream->index] |= before.next > before.last && time > before.next + shortest_gap;
    }
    av_packet_free(&packet);
    input_close(&input);
    free(timelines);
}
