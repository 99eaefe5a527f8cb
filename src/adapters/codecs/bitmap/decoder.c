#include "adapters/codecs/bitmap/decoder.h"

#include <libavcodec/avcodec.h>
#include <libavutil/pixdesc.h>

static void copy_channel(const AVFrame *frame, int component, int channel, struct picture *picture)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    bool palette = format->flags & AV_PIX_FMT_FLAG_PAL;
    uint32_t top = (1U << format->comp[component].depth) - 1;
    uint32_t inversion = frame->format == AV_PIX_FMT_MONOWHITE;
    uint16_t row[FRAME_MAX_SIDE];
    uint8_t *to = picture->pixels.data + channel;
    for (int y = 0; y < frame->height; y++) {
        av_read_image_line(row, (const uint8_t **)frame->data, frame->linesize, format, 0, y,
                           component, frame->width, false);
        for (int x = 0; x < frame->width; x++, to += 4)
            *to = palette ? frame->data[1][4 * row[x] + channel]
                          : decoder_level(row[x] ^ inversion, top);
    }
}

static bool copy_pixels(const AVFrame *frame, struct picture *picture, struct error *error)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    if (!picture_set_size(picture, frame->width, frame->height, true, error))
        return false;
    int count = format->nb_components;
    picture->deep = format->comp[0].depth > 8;
    picture->shape.transparent = count % 2 == 0;
    memset(picture->pixels.data, 255, picture->pixels.bytes);
    for (int channel = 0; channel < 3; channel++)
        copy_channel(frame, count < 3 ? 0 : 2 - channel, channel, picture);
    if (picture->shape.transparent)
        copy_channel(frame, count - 1, 3, picture);
    picture->gray = count < 3; /* a palette with colours is noticed when it is written */
    return true;
}

static int decode(AVCodecContext *context, const struct buffer *file, AVFrame *frame)
{
    context->log_level_offset = AV_LOG_TRACE * 2; /* silences this decoder alone */
    context->max_pixels = (int64_t)FRAME_MAX_SIDE * FRAME_MAX_SIDE;
    AVPacket *packet = av_packet_alloc();
    int result = packet ? av_new_packet(packet, (int)file->bytes) : AVERROR(ENOMEM);
    if (result >= 0) {
        memcpy(packet->data, file->data, file->bytes);
        result = avcodec_open2(context, NULL, NULL);
    }
    if (result >= 0)
        result = avcodec_send_packet(context, packet);
    av_packet_free(&packet);
    return result < 0 ? result : avcodec_receive_frame(context, frame);
}

bool decoder_read(const char *name, const struct buffer *file, struct picture *picture,
                  struct error *error)
{
    AVCodecContext *context = avcodec_alloc_context3(avcodec_find_decoder_by_name(name));
    AVFrame *frame = av_frame_alloc();
    int result = context && frame ? decode(context, file, frame) : AVERROR(ENOMEM);
    bool done = result >= 0                 ? copy_pixels(frame, picture, error)
                : result == AVERROR(ENOMEM) ? error_memory(error)
                                            : picture_fail_damaged(av_err2str(result), error);
    av_frame_free(&frame);
    avcodec_free_context(&context);
    return done;
}
