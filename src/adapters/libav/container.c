#include "adapters/libav/container.h"

#include "base/numbers.h"
#include "base/path.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

static const struct video_encoding encodings[] = {
    {"libx264", AV_CODEC_ID_H264, "crf=18:preset=veryfast",
     "crf=20:preset=ultrafast:tune=zerolatency", .interlaces = true},
    {"libopenh264", AV_CODEC_ID_H264, "qmax=24:g=250", "qmax=28", .needs_bit_rate = true},
    {"h264_nvenc", AV_CODEC_ID_H264, "", "zerolatency=1:delay=0:bf=0", .needs_bit_rate = true},
    {"h264_v4l2m2m", AV_CODEC_ID_H264, "", "", .needs_bit_rate = true},
    {"libvpx-vp9", AV_CODEC_ID_VP9,
     .converting = "crf=20:b=0:deadline=realtime:cpu-used=6:row-mt=1",
     .recording = "crf=24:b=0:deadline=realtime:cpu-used=8:row-mt=1:lag-in-frames=0"},
    {"mpeg4", AV_CODEC_ID_MPEG4, "qmin=2:qmax=2", "qmin=3:qmax=3", .interlaces = true},
};

/* The muxer holds frames back until their sound has come. Shorter pieces make up for that, so that
 * a recording that is killed loses no more than a silent one. */
static const struct growing fragments = {
    "movflags=delay_moov+default_base_moof:frag_duration=500000",
    "movflags=delay_moov+default_base_moof:frag_duration=200000"};
static const struct growing clusters = {"cluster_time_limit=500", "cluster_time_limit=200"};
static const struct growing chunks = {"", ""};

#define MP4_TRACKS                                                                                 \
    AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_ALAC,         \
        AV_CODEC_ID_MOV_TEXT

static const struct container containers[] = {
    {".mkv", "matroska", &clusters, AV_CODEC_ID_H264, AV_CODEC_ID_VP9, .holds_fonts = true,
     .takes_all = true, .sound_encoder = "aac", .wide_encoder = "pcm_s24le"},
    {".mp4 .m4v", "mp4", &fragments, AV_CODEC_ID_H264, AV_CODEC_ID_VP9, .gapless = true,
     .copied = {MP4_TRACKS, AV_CODEC_ID_OPUS}, .sound_encoder = "aac", .wide_encoder = "libopus"},
    {".mov", "mov", &fragments, AV_CODEC_ID_H264, AV_CODEC_ID_MPEG4, .gapless = true,
     .copied = {MP4_TRACKS, AV_CODEC_ID_PCM_S16LE, AV_CODEC_ID_PCM_S16BE, AV_CODEC_ID_PCM_S24LE,
                AV_CODEC_ID_PCM_S24BE},
     .sound_encoder = "aac", .wide_encoder = "pcm_s24le"},
    {".webm", "webm", &clusters, AV_CODEC_ID_VP9, .holds_alpha = true,
     .copied = {AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS, AV_CODEC_ID_WEBVTT},
     .sound_encoder = "libopus", .wide_encoder = "libopus"},
    /* Only added silence can keep AVI's sound in step, so that is never copied. */
    {".avi", "avi", &chunks, AV_CODEC_ID_H264, AV_CODEC_ID_MPEG4, .fixed_rate = true,
     .sound_encoder = "pcm_s16le", .wide_encoder = "pcm_s16le"},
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
    return container->takes_all && codec != AV_CODEC_ID_NONE &&
           avformat_query_codec(av_guess_format(container->muxer, NULL, NULL), codec,
                                FF_COMPLIANCE_NORMAL) == 1;
}

const struct container *container_that_takes(enum AVCodecID codec)
{
    for (int i = 0; i < COUNT_OF(containers); i++)
        if (container_takes(&containers[i], codec))
            return &containers[i];
    return NULL;
}

const struct video_encoding *container_next_encoding(const struct container *container,
                                                     const struct video_encoding *previous)
{
    for (const struct video_encoding *next = previous ? previous + 1 : encodings;
         next < encodings + COUNT_OF(encodings); next++)
        if (next->codec == container->usual_codec || next->codec == container->spare_codec)
            return next;
    return NULL;
}
