#include "libav/versions.h"

int64_t versions_frame_duration(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame->duration;
#else
    return frame->pkt_duration;
#endif
}

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100) /* FFmpeg 6.1 */

const uint8_t *versions_side_data(const AVStream *stream, enum AVPacketSideDataType type,
                                  size_t *bytes)
{
    const AVCodecParameters *kind = stream->codecpar;
    const AVPacketSideData *found =
        av_packet_side_data_get(kind->coded_side_data, kind->nb_coded_side_data, type);
    *bytes = found ? found->size : 0;
    return found ? found->data : NULL;
}

#else

const uint8_t *versions_side_data(const AVStream *stream, enum AVPacketSideDataType type,
                                  size_t *bytes)
{
    return av_stream_get_side_data(stream, type, bytes);
}

#endif

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100) /* FFmpeg 7.1 */

static const void *supported(const AVCodec *encoder, enum AVCodecConfig what)
{
    const void *list = NULL;
    avcodec_get_supported_config(NULL, encoder, what, 0, &list, NULL);
    return list;
}

const int *versions_sample_rates(const AVCodec *encoder)
{
    return supported(encoder, AV_CODEC_CONFIG_SAMPLE_RATE);
}

const enum AVSampleFormat *versions_sample_formats(const AVCodec *encoder)
{
    return supported(encoder, AV_CODEC_CONFIG_SAMPLE_FORMAT);
}

#else

const int *versions_sample_rates(const AVCodec *encoder)
{
    return encoder->supported_samplerates;
}

const enum AVSampleFormat *versions_sample_formats(const AVCodec *encoder)
{
    return encoder->sample_fmts;
}

#endif
