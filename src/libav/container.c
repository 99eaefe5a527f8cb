#include "libav/container.h"

#include "base/numbers.h"
#include "base/path.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

static const struct video_encoding h264 = {
    .encoder = "libx264",
    .converting = "crf=18:preset=veryfast",
    .recording = "crf=20:preset=ultrafast:tune=zerolatency",
    .even_sides = true,
};

static const struct video_encoding vp9 = {
    .encoder = "libvpx-vp9",
    .converting = "crf=20:b=0:deadline=realtime:cpu-used=6:row-mt=1",
    .recording = "crf=24:b=0:deadline=realtime:cpu-used=8:row-mt=1:lag-in-frames=0",
};

static const char fragments[] = "movflags=delay_moov+default_base_moof:frag_duration=500000";
static const char clusters[] = "cluster_time_limit=500";

#define MP4_TRACKS                                                                                 \
    AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_ALAC,         \
        AV_CODEC_ID_MOV_TEXT

static const struct container containers[] = {
    {".mp4 .m4v", "mp4", fragments, &h264, .copied = {MP4_TRACKS, AV_CODEC_ID_OPUS},
     .sound_encoder = "aac"},
    {".mov", "mov", fragments, &h264,
     .copied = {MP4_TRACKS, AV_CODEC_ID_PCM_S16LE, AV_CODEC_ID_PCM_S16BE, AV_CODEC_ID_PCM_S24LE,
                AV_CODEC_ID_PCM_S24BE},
     .sound_encoder = "aac"},
    {".mkv", "matroska", clusters, &h264, .takes_all = true, .sound_encoder = "aac"},
    {".webm", "webm", clusters, &vp9,
     .copied = {AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS, AV_CODEC_ID_WEBVTT},
     .sound_encoder = "libopus"},
    /* Only silence can keep its sound in step, so that is never copied. */
    {".avi", "avi", "", &h264, .fixed_rate = true, .sound_encoder = "pcm_s16le"},
};

const struct container *container_for(const char *name)
{
    const struct container *container = containers;
    while (container < containers + COUNT_OF(containers) - 1 &&
           !path_has_extension(name, container->extensions))
        container++;
    return container;
}

bool container_takes(const struct container *container, enum AVCodecID codec)
{
    for (const enum AVCodecID *copied = container->copied; *copied; copied++)
        if (*copied == codec)
            return true;
    return container->takes_all &&
           avformat_query_codec(av_guess_format(container->muxer, NULL, NULL), codec,
                                FF_COMPLIANCE_NORMAL) == 1;
}
