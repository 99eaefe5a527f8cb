#include "adapters/libav/tracks.h"

#include "adapters/libav/metadata.h"
#include "adapters/libav/omissions.h"
#include "adapters/libav/prescan.h"

#include <libavutil/avstring.h>
#include <math.h>

/* The usual encoders put this many samples before the start, for their decoders to settle on. */
static const int primings[] = {256, 312, 1024, 1105, 2048, 2112};

/* These limit the search for the start of a file's sound. libav keeps all of that in memory. */
enum { FURTHEST_BYTES = 1 << 28, FURTHEST_SECONDS = 3600 };

/* Sound that ends this long before the picture does has lost its own connection. */
static const double lost_seconds = 1;

static int add_copy(struct track *track, const AVStream *from, AVFormatContext *output)
{
    track->to = avformat_new_stream(output, NULL);
    int code =
        track->to ? avcodec_parameters_copy(track->to->codecpar, from->codecpar) : AVERROR(ENOMEM);
    if (code < 0)
        return code;
    track->to->codecpar->codec_tag = 0;
    track->to->time_base = from->time_base;
    track->next_stamp = INT64_MIN;
    return 0;
}

static int add(struct tracks *tracks, AVStream *from, bool has_gaps)
{
    const struct container *container = tracks->container;
    struct track *track = &tracks->tracks[from->index];
    const AVCodecParameters *kind = from->codecpar;
    bool sound = kind->codec_type == AVMEDIA_TYPE_AUDIO && kind->sample_rate > 0;
    bool decodable = sound && avcodec_find_decoder(kind->codec_id);
    bool copied = sound || kind->codec_type == AVMEDIA_TYPE_SUBTITLE
                      ? container_takes(container, kind->codec_id) && !(has_gaps && decodable)
                      : container->holds_fonts && input_is_font(from);
    int code = 0;
    if (copied) {
        code = add_copy(track, from, tracks->output);
    } else if (decodable) {
        code = sound_open(&track->sound, &tracks->input, from, tracks->output, container);
        track->to = track->sound.encoder.stream;
    } else {
        omissions_say(tracks->params, from, false);
    }
    if (code < 0 || !track->to)
        return code;
    track->to->disposition = from->disposition;
    return metadata_copy(&track->to->metadata, from->metadata);
}

/* A projection describes the whole picture, so it is wrong for a part of it. */
static int copy_picture_metadata(struct tracks *tracks, const AVStream *from)
{
    const struct video_writer_params *params = tracks->params;
    AVStream *to = tracks->output->streams[0];
    int code = metadata_copy(&to->metadata, from->metadata);
    if (code < 0 || !metadata_have_projection(from))
        return code;
    double stretch = (double)to->codecpar->width * from->codecpar->height /
                     ((double)to->codecpar->height * from->codecpar->width);
    if (fabs(stretch - 1) < 0.01 && !tracks->container->fixed_rate)
        return metadata_copy_projection(to, from);
    log_write(params->log, LOG_NOTICE,
              "'%s' is not marked as 360-degree or 3D video; that takes the input's shape, and "
              "another format than .avi",
              params->name);
    return 0;
}

static int add_chapters(struct tracks *tracks, double end)
{
    if (!tracks->container->fixed_rate)
        return metadata_copy_chapters(tracks->output, tracks->input.format, end);
    if (tracks->input.format->nb_chapters > 0)
        log_write(tracks->params->log, LOG_NOTICE,
                  "'%s' cannot hold the chapters, which are left out; write .mkv or .mp4",
                  tracks->params->name);
    return 0;
}

static int add_all(struct tracks *tracks, bool *gaps, int count)
{
    const AVFormatContext *format = tracks->input.format;
    const struct video_file *file = tracks->params->origin->video;
    /* A limited run may want a few seconds of a huge file, so that is not read through. */
    if (tracks->container->gapless && file->facts.has_sound && !tracks->params->limited)
        prescan_sound_gaps(file, gaps, count);
    const AVStream *video = input_find_video(&tracks->input);
    int code = metadata_copy(&tracks->output->metadata, format->metadata);
    while (code >= 0 && tracks->count < count) {
        AVStream *from = format->streams[tracks->count++];
        code = from == video ? copy_picture_metadata(tracks, from)
                             : add(tracks, from, gaps[from->index]);
        if (!tracks->tracks[from->index].to)
            input_ignore(&tracks->input, from);
    }
    /* Where a limited run ends is known only at its end. */
    return code < 0 || tracks->params->limited ? code : add_chapters(tracks, INFINITY);
}

/* A broadcast tells what its sound is like only once that starts, which may be minutes in. */
static int open_input(struct input *input, const struct video_reader_params *params)
{
    int code = input_open(input, params);
    if (code < 0 || (code = input_probe(input)) < 0)
        return code;
    bool unread = false;
    for (unsigned i = 0; i < input->format->nb_streams; i++)
        unread |= input_is_unread_sound(input->format->streams[i]);
    if (!unread || !input_is_broadcast(input))
        return 0;
    input_close(input);
    *input = (struct input){0};
    if ((code = input_open(input, params)) < 0)
        return code;
    input->format->probesize = FURTHEST_BYTES;
    input->format->max_analyze_duration = (int64_t)FURTHEST_SECONDS * AV_TIME_BASE;
    return input_probe(input);
}

int tracks_open(struct tracks *tracks, const struct video_writer_params *params,
                const struct container *container, AVFormatContext *output)
{
    tracks->params = params;
    tracks->container = container;
    tracks->output = output;
    int code = open_input(&tracks->input, &params->origin->video->params);
    if (code < 0)
        return tracks->input.remote && code != NETWORK_UNTRUSTED ? TRACKS_LOST : code;
    unsigned count = tracks->input.format->nb_streams;
    bool *gaps = calloc(count, sizeof *gaps);
    tracks->packet = av_packet_alloc();
    tracks->tracks = calloc(count, sizeof *tracks->tracks);
    code = gaps && tracks->packet && tracks->tracks ? add_all(tracks, gaps, (int)count)
                                                    : AVERROR(ENOMEM);
    free(gaps);
    return code;
}

static bool starts_with_priming(const AVStream *from, const AVPacket *first)
{
    int64_t samples =
        av_rescale_q(-first->pts, from->time_base, (AVRational){1, from->codecpar->sample_rate});
    for (int i = 0; i < COUNT_OF(primings); i++)
        if (samples == primings[i])
            return true;
    return false;
}

/* Whether the packet lies in sound that an editor has cut away, which MP4 keeps and only hides. */
static bool is_cut_away(struct track *track, const AVFormatContext *format, const AVPacket *packet)
{
    bool early = packet->pts != AV_NOPTS_VALUE && packet->pts < 0;
    if (!track->met)
        track->trimmed = early && av_match_name("mp4", format->iformat->name) &&
                         !starts_with_priming(format->streams[packet->stream_index], packet);
    track->met = true;
    return early ? track->trimmed : packet->flags & AV_PKT_FLAG_DISCARD;
}

/* Moves the packet's time stamp onto the frames' timeline. Returns false to drop the packet. */
static bool place(struct tracks *tracks, struct track *track, AVPacket *packet)
{
    const AVFormatContext *format = tracks->input.format;
    const AVStream *from = format->streams[packet->stream_index];
    double tick = av_q2d(from->time_base), duration = (double)packet->duration * tick;
    bool sound = from->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    if (sound && is_cut_away(track, format, packet))
        return false;
    struct timeline before = track->timeline;
    tracks->due = timeline_place(&track->timeline, format, from, packet->pts, duration);
    packet->pts = llround(tracks->due / tick);
    /* At a splice, the new recording's sound may start before the old one's ends. */
    if (sound && before.started && input_is_broadcast(&tracks->input) &&
        tracks->due + duration / 2 < before.next) {
        track->timeline = before;
        return false;
    }
    /* A subtitle from before the start is shown for what is left of its time. */
    if (!sound && packet->pts < 0) {
        packet->duration += packet->pts;
        packet->pts = 0;
        if (packet->duration <= 0)
            return false;
    }
    packet->dts = packet->pts;
    return true;
}

/* Reads on to the next packet to be written. Damage ends the tracks without an error, since the
 * reader of the frames reports it. */
static bool hold_next(struct tracks *tracks)
{
    AVPacket *packet = tracks->packet;
    while (!tracks->held && !tracks->ended) {
        av_packet_unref(packet);
        tracks->ended = input_read(&tracks->input, packet) < 0;
        if (!tracks->ended && packet->stream_index < tracks->count) {
            struct track *track = &tracks->tracks[packet->stream_index];
            tracks->held = track->to && place(tracks, track, packet);
        }
    }
    return tracks->held;
}

static int write_held(struct tracks *tracks)
{
    AVPacket *packet = tracks->packet;
    struct track *track = &tracks->tracks[packet->stream_index];
    tracks->held = false;
    if (track->sound.decoder)
        return sound_write(&track->sound, packet);
    av_packet_rescale_ts(packet, tracks->input.format->streams[packet->stream_index]->time_base,
                         track->to->time_base);
    packet->pts = packet->dts = FFMAX(packet->pts, track->next_stamp);
    track->next_stamp = packet->pts + 1;
    packet->stream_index = track->to->index;
    packet->pos = -1;
    return av_interleaved_write_frame(tracks->output, packet);
}

int tracks_write_until(struct tracks *tracks, double time)
{
    int code = 0;
    while (code >= 0 && tracks->count > 0 && hold_next(tracks) && tracks->due < time)
        code = write_held(tracks);
    return code;
}

int tracks_finish(struct tracks *tracks, double end)
{
    if (tracks->count == 0)
        return 0;
    bool limited = tracks->params->limited;
    int code = tracks_write_until(tracks, limited ? end : INFINITY);
    if (code >= 0 && limited)
        code = add_chapters(tracks, end);
    for (unsigned i = (unsigned)tracks->count; i < tracks->input.format->nb_streams; i++)
        omissions_say(tracks->params, tracks->input.format->streams[i], true);
    /* The reader of the frames has a connection of its own, and does not see this one fail. */
    const struct input *input = &tracks->input;
    bool fell_short =
        input->remote && input->damaged && tracks->due > 0 && tracks->due < end - lost_seconds;
    if (code >= 0 && (fell_short || input->network.failure == NETWORK_UNTRUSTED))
        code = input->network.failure == NETWORK_UNTRUSTED ? NETWORK_UNTRUSTED : TRACKS_LOST;
    for (int i = 0; code >= 0 && i < tracks->count; i++)
        if (tracks->tracks[i].sound.decoder)
            code = sound_write(&tracks->tracks[i].sound, NULL);
    return code;
}

void tracks_close(struct tracks *tracks)
{
    for (int i = 0; i < tracks->count; i++)
        sound_close(&tracks->tracks[i].sound);
    free(tracks->tracks);
    av_packet_free(&tracks->packet);
    input_close(&tracks->input);
}
