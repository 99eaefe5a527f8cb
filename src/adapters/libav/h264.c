#include "adapters/libav/h264.h"

#include "adapters/libav/pixels.h"

#include <libavcodec/avcodec.h>

struct h264_decoder {
    AVCodecContext *codec;
    AVFrame *decoded;
    struct pixels pixels;
};

struct h264_decoder *h264_open(struct error *error)
{
    const AVCodec *kind = avcodec_find_decoder(AV_CODEC_ID_H264);
    if (!kind) {
        error_set(error, EXIT_FAILED,
                  "the camera sends H.264, which this FFmpeg cannot decode; install a full one");
        return NULL;
    }
    struct h264_decoder *decoder = error_allocate(sizeof *decoder, error);
    if (!decoder)
        return NULL;
    AVCodecContext *codec = decoder->codec = avcodec_alloc_context3(kind);
    decoder->decoded = av_frame_alloc();
    if (codec && decoder->decoded) {
        /* Threads that took a frame each would delay the picture by a frame each. */
        codec->thread_count = 1;
        codec->err_recognition = AV_EF_EXPLODE;
        if (avcodec_open2(codec, kind, NULL) >= 0)
            return decoder;
    }
    (void)error_memory(error);
    h264_close(decoder);
    return NULL;
}

/* A decoder that has been flushed gives nothing until it has a picture that is whole again. */
void h264_skip(struct h264_decoder *decoder)
{
    avcodec_flush_buffers(decoder->codec);
}

bool h264_decode(struct h264_decoder *decoder, const uint8_t *data, size_t bytes, struct pool *pool,
                 struct frame **frame, struct error *error)
{
    *frame = NULL;
    AVPacket *packet = av_packet_alloc();
    if (!packet || av_new_packet(packet, (int)bytes) < 0) {
        av_packet_free(&packet);
        return error_memory(error);
    }
    memcpy(packet->data, data, bytes);
    AVFrame *decoded = decoder->decoded;
    int code = avcodec_send_packet(decoder->codec, packet);
    av_packet_free(&packet);
    if (code >= 0)
        code = avcodec_receive_frame(decoder->codec, decoded);
    if (code == AVERROR(EAGAIN))
        return true;
    if (code < 0 || decoded->decode_error_flags || decoded->flags & AV_FRAME_FLAG_CORRUPT) {
        h264_skip(decoder);
        return true;
    }
    const struct orientation upright = {0};
    *frame = pool_acquire(pool, pixels_shape_of(decoded, upright), error);
    if (*frame && !pixels_import(&decoder->pixels, decoded, upright, *frame, error))
        frame_release(frame);
    return *frame != NULL;
}

void h264_close(struct h264_decoder *decoder)
{
    pixels_close(&decoder->pixels);
    av_frame_free(&decoder->decoded);
    avcodec_free_context(&decoder->codec);
    free(decoder);
}
