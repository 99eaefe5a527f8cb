#include "adapters/libav/encoder.h"

int encoder_create(struct encoder *encoder, AVFormatContext *output, const char *name)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    *encoder = (struct encoder){.output = output,
                                .context = avcodec_alloc_context3(codec),
                                .packet = av_packet_alloc(),
                                .frame = av_frame_alloc()};
    if (!encoder->context || !encoder->packet || !encoder->frame)
        return AVERROR(ENOMEM);
    if (output->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return 0;
}

int encoder_open(struct encoder *encoder, const char *options)
{
    AVDictionary *parsed = NULL;
    av_dict_parse_string(&parsed, options, "=", ":", 0);
    int code = avcodec_open2(encoder->context, NULL, &parsed);
    av_dict_free(&parsed);
    return code;
}

int encoder_add_stream(struct encoder *encoder)
{
    encoder->stream = avformat_new_stream(encoder->output, NULL);
    if (!encoder->stream)
        return AVERROR(ENOMEM);
    encoder->stream->time_base = encoder->context->time_base;
    return avcodec_parameters_from_context(encoder->stream->codecpar, encoder->context);
}

int encoder_write(struct encoder *encoder, const AVFrame *frame)
{
    AVPacket *packet = encoder->packet;
    int code = avcodec_send_frame(encoder->context, frame);
    while (code >= 0 && (code = avcodec_receive_packet(encoder->context, packet)) >= 0) {
        if (encoder->duration > 0)
            packet->duration = packet->pts == encoder->last_stamp
                                   ? encoder->last_duration
                                   : FFMIN(encoder->duration, encoder->last_stamp - packet->pts);
        packet->stream_index = encoder->stream->index;
        av_packet_rescale_ts(packet, encoder->context->time_base, encoder->stream->time_base);
        code = av_interleaved_write_frame(encoder->output, packet);
    }
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ? 0 : code;
}

void encoder_close(struct encoder *encoder)
{
    avcodec_free_context(&encoder->context);
    av_packet_free(&encoder->packet);
    av_frame_free(&encoder->frame);
}
