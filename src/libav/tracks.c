#include "libav/tracks.h"

#include <math.h>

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

static void copy_labels(AVStream *to, const AVStream *from)
{
    to->disposition = from->disposition;
    for (const char *const *key = (const char *const[]){"language", "title", NULL}; *key; key++) {
        const AVDictionaryEntry *entry = av_dict_get(from->metadata, *key, NULL, 0);
        if (entry)
            av_dict_set(&to->metadata, *key, entry->value, 0);
    }
}

static int add(struct tracks *tracks, AVStream *from, const struct video_writer_params *params,
               const struct container *container)
{
    struct track *track = &tracks->tracks[from->index];
    const AVCodecParameters *kind = from->codecpar;
    bool sound = kind->codec_type == AVMEDIA_TYPE_AUDIO && kind->sample_rate > 0;
    bool wanted = sound || kind->codec_type == AVMEDIA_TYPE_SUBTITLE;
    int code = 0;
    if (wanted && container_takes(container, kind->codec_id)) {
        code = add_copy(track, from, tracks->output);
    } else if (sound && avcodec_find_decoder(kind->codec_id)) {
        code = sound_open(&track->sound, &tracks->input, from, tracks->output,
                          container->sound_encoder);
        track->to = track->sound.encoder.stream;
    } else if (wanted) {
        log_write(params->log, LOG_NOTICE,
                  "'%s' cannot hold the %s %s track, which is left out; keep the input's format",
                  params->name, avcodec_get_name(kind->codec_id), sound ? "sound" : "subtitle");
    }
    if (track->to)
        copy_labels(track->to, from);
    else
        from->discard = AVDISCARD_ALL;
    return code;
}

int tracks_open(struct tracks *tracks, const struct video_writer_params *params,
                const struct container *container, AVFormatContext *output)
{
    int code = input_open(&tracks->input, params->origin->tracks);
    if (code < 0 || (code = input_probe(&tracks->input)) < 0)
        return code;
    const AVFormatContext *format = tracks->input.format;
    tracks->output = output;
    tracks->packet = av_packet_alloc();
    tracks->tracks = calloc(format->nb_streams, sizeof *tracks->tracks);
    if (!tracks->packet || !tracks->tracks)
        return AVERROR(ENOMEM);
    while (code >= 0 && tracks->count < (int)format->nb_streams)
        code = add(tracks, format->streams[tracks->count++], params, container);
    return code;
}

/* Holds the next packet, with its times counted as the frames' are. Damage ends the tracks; the
 * reader of the frames reports it. */
static bool hold_next(struct tracks *tracks)
{
    AVPacket *packet = tracks->packet;
    while (!tracks->held && !tracks->ended) {
        av_packet_unref(packet);
        tracks->ended = input_read(&tracks->input, packet) < 0;
        if (tracks->ended || packet->stream_index >= tracks->count ||
            !tracks->tracks[packet->stream_index].to)
            continue;
        const AVStream *from = tracks->input.format->streams[packet->stream_index];
        double tick = av_q2d(from->time_base);
        struct timeline *timeline = &tracks->tracks[from->index].timeline;
        /* Subtitles have long pauses of their own, which are no breaks. */
        timeline->started &= from->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        tracks->due = timeline_place(timeline, &tracks->input, from, packet->pts,
                                     (double)packet->duration * tick);
        packet->pts = packet->dts = llround(tracks->due / tick);
        tracks->held = true;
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

int tracks_finish(struct tracks *tracks)
{
    int code = 0;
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
