#include "adapters/libav/versions.h"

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

static uint8_t *new_side_data(AVStream *stream, enum AVPacketSideDataType type, size_t bytes)
{
    AVCodecParameters *kind = stream->codecpar;
    AVPacketSideData *added =
        av_packet_side_data_new(&kind->coded_side_data, &kind->nb_coded_side_data, type, bytes, 0);
    return added ? added->data : NULL;
}

enum field_order versions_fields(const AVFrame *frame)
{
    return !(frame->flags & AV_FRAME_FLAG_INTERLACED)     ? FIELDS_NONE
           : frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? FIELDS_TOP_FIRST
                                                          : FIELDS_BOTTOM_FIRST;
}

void versions_set_fields(AVFrame *frame, enum field_order fields)
{
    frame->flags |= (fields ? AV_FRAME_FLAG_INTERLACED : 0) |
                    (fields == FIELDS_TOP_FIRST ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
}

#else

const uint8_t *versions_side_data(const AVStream *stream, enum AVPacketSideDataType type,
                                  size_t *bytes)
{
    return av_stream_get_side_data(stream, type, bytes);
}

static uint8_t *new_side_data(AVStream *stream, enum AVPacketSideDataType type, size_t bytes)
{
    return av_stream_new_side_data(stream, type, bytes);
}

enum field_order versions_fields(const AVFrame *frame)
{
    return !frame->interlaced_frame ? FIELDS_NONE
           : frame->top_field_first ? FIELDS_TOP_FIRST
                                    : FIELDS_BOTTOM_FIRST;
}

void versions_set_fields(AVFrame *frame, enum field_order fields)
{
    frame->interlaced_frame = fields != FIELDS_NONE;
    frame->top_field_first = fields == FIELDS_TOP_FIRST;
}

#endif

int versions_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data,
                           size_t bytes)
{
    uint8_t *room = new_side_data(stream, type, bytes);
    if (room)
        memcpy(room, data, bytes);
    return room ? 0 : AVERROR(ENOMEM);
}

/* With OpenSSL, FFmpeg 7 compares nothing, and FFmpeg 8 compares names but not addresses. */
bool versions_check_host_names(void)
{
    return LIBAVFORMAT_VERSION_MAJOR >= 63 || strstr(avformat_configuration(), "--enable-gnutls");
}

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
