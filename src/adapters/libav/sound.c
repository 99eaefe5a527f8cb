#include "adapters/libav/sound.h"

#include "adapters/libav/versions.h"

#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>

/* The samples in a frame, where the encoder takes any number, and in one step of resampling. */
enum { FRAME_SAMPLES = 1024, STEP_SAMPLES = 4096 };
enum { BITS_PER_CHANNEL = 96000, COMMON_RATE = 48000 };

/* Stamps may be off by this many seconds without there being a gap or an overlap. */
static const double slack_seconds = 0.01;

static int rate_for(const AVCodec *codec, int wish)
{
    const int *rate = versions_sample_rates(codec);
    while (rate && *rate && *rate != wish)
        rate++;
    return !rate || *rate ? wish : COMMON_RATE;
}

static int allocate_samples(AVFrame *frame, const AVCodecContext *context, int samples)
{
    frame->format = context->sample_fmt;
    frame->nb_samples = samples;
    int code = av_channel_layout_copy(&frame->ch_layout, &context->ch_layout);
    return code < 0 ? code : av_frame_get_buffer(frame, 0);
}

/* Tells whether 7.1 has a place for every channel of the layout. The resampler drops those of other
 * speakers. */
static bool fits_surround(const AVChannelLayout *layout)
{
    uint64_t placed = AV_CH_LAYOUT_7POINT1 | AV_CH_BACK_CENTER | AV_CH_FRONT_LEFT_OF_CENTER |
                      AV_CH_FRONT_RIGHT_OF_CENTER;
    return layout->nb_channels <= 2 ||
           (layout->nb_channels <= 8 &&
            (layout->order == AV_CHANNEL_ORDER_UNSPEC ||
             (layout->order == AV_CHANNEL_ORDER_NATIVE && !(layout->u.mask & ~placed))));
}

static int open_encoder(struct sound *sound, const AVChannelLayout *layout, int rate,
                        AVFormatContext *output, const struct container *container)
{
    sound->unmixed = !fits_surround(layout);
    int code = encoder_create(&sound->encoder, output,
                              sound->unmixed ? container->wide_encoder : container->sound_encoder);
    if (code < 0)
        return code;
    AVCodecContext *context = sound->encoder.context;
    int channels = layout->nb_channels;
    /* Encoders and containers agree on few layouts: mono, stereo, 5.1 and 7.1. */
    if (sound->unmixed)
        context->ch_layout = (AVChannelLayout){AV_CHANNEL_ORDER_UNSPEC, .nb_channels = channels};
    else
        av_channel_layout_default(&context->ch_layout, channels <= 2   ? channels
                                                       : channels <= 6 ? 6
                                                                       : 8);
    context->sample_fmt = versions_sample_formats(context->codec)[0];
    context->sample_rate = rate_for(context->codec, rate);
    context->time_base = (AVRational){1, context->sample_rate};
    context->bit_rate = BITS_PER_CHANNEL * context->ch_layout.nb_channels;
    if ((code = encoder_open(&sound->encoder, sound->unmixed ? "mapping_family=255" : "")) < 0 ||
        (code = encoder_add_stream(&sound->encoder)) < 0)
        return code;

    sound->decoded = av_frame_alloc();
    sound->resampled = av_frame_alloc();
    sound->waiting =
        av_audio_fifo_alloc(context->sample_fmt, context->ch_layout.nb_channels, 2 * STEP_SAMPLES);
    if (!sound->decoded || !sound->resampled || !sound->waiting)
        return AVERROR(ENOMEM);
    code = allocate_samples(sound->resampled, context, STEP_SAMPLES);
    return code < 0 ? code
                    : allocate_samples(sound->encoder.frame, context,
                                       context->frame_size ? context->frame_size : FRAME_SAMPLES);
}

int sound_open(struct sound *sound, struct input *input, const AVStream *stream,
               AVFormatContext *output, const struct container *container)
{
    int code = input_open_decoder(input, stream, &sound->decoder);
    return code < 0 ? code
                    : open_encoder(sound, &sound->decoder->ch_layout, sound->decoder->sample_rate,
                                   output, container);
}

/* Encodes whole frames, and with `last` also what is left. */
static int encode_waiting(struct sound *sound, bool last)
{
    AVFrame *frame = sound->encoder.frame;
    int code = 0;
    while (code >= 0 && av_audio_fifo_size(sound->waiting) >= (last ? 1 : frame->nb_samples) &&
           (code = av_frame_make_writable(frame)) >= 0) {
        frame->nb_samples =
            av_audio_fifo_read(sound->waiting, (void **)frame->extended_data, frame->nb_samples);
        frame->pts = sound->written;
        sound->written += frame->nb_samples;
        code = encoder_write(&sound->encoder, frame);
    }
    return code;
}

static int queue_resampled(struct sound *sound, int samples)
{
    int code =
        av_audio_fifo_write(sound->waiting, (void **)sound->resampled->extended_data, samples);
    return code < 0 ? code : encode_waiting(sound, false);
}

/* Resamples and encodes samples. Given NULL, it does so with what the resampler still holds. */
static int resample(struct sound *sound, const uint8_t **samples, int count)
{
    for (; sound->resampler; count = 0) {
        int got = swr_convert(sound->resampler, sound->resampled->extended_data, STEP_SAMPLES,
                              samples, count);
        int code = got > 0 ? queue_resampled(sound, got) : got;
        if (code < 0 || got == 0)
            return code;
    }
    return 0;
}

/* Sets the resampler up again when the format changes, as between programmes of a broadcast. */
static int follow_format(struct sound *sound)
{
    AVFrame *decoded = sound->decoded;
    AVCodecContext *context = sound->encoder.context;
    struct sound_format format = {decoded->format, decoded->sample_rate,
                                  decoded->ch_layout.nb_channels};
    if (sound->resampler && memcmp(&format, &sound->format, sizeof format) == 0)
        return 0;
    sound->format = format;
    int code = resample(sound, NULL, 0);
    swr_free(&sound->resampler);
    AVChannelLayout *layout = &decoded->ch_layout;
    if (sound->unmixed && layout->nb_channels == context->ch_layout.nb_channels)
        layout = &context->ch_layout;
    else if (layout->order == AV_CHANNEL_ORDER_UNSPEC && layout->nb_channels == 3)
        *layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_SURROUND; /* libav would guess a subwoofer. */
    if (code >= 0)
        code = swr_alloc_set_opts2(&sound->resampler, &context->ch_layout, context->sample_fmt,
                                   context->sample_rate, layout, decoded->format,
                                   decoded->sample_rate, 0, NULL);
    return code < 0 ? code : swr_init(sound->resampler);
}

static int keep_in_step(struct sound *sound)
{
    const AVCodecContext *context = sound->encoder.context;
    if (sound->decoded->pts == AV_NOPTS_VALUE)
        return 0;
    int64_t gap =
        av_rescale_q(sound->decoded->pts, sound->decoder->pkt_timebase, context->time_base) -
        sound->written - av_audio_fifo_size(sound->waiting) -
        swr_get_delay(sound->resampler, context->sample_rate);
    if ((double)llabs(gap) <= slack_seconds * context->sample_rate)
        return 0;
    if (gap < 0)
        return swr_drop_output(sound->resampler, (int)FFMIN(-gap, sound->decoded->nb_samples));
    av_samples_set_silence(sound->resampled->extended_data, 0, STEP_SAMPLES,
                           context->ch_layout.nb_channels, context->sample_fmt);
    int code = 0;
    for (; gap > 0 && code >= 0; gap -= STEP_SAMPLES)
        code = queue_resampled(sound, (int)FFMIN(gap, STEP_SAMPLES));
    return code;
}

int sound_write(struct sound *sound, const AVPacket *packet)
{
    int code = 0;
    avcodec_send_packet(sound->decoder, packet); /* A damaged packet leaves a gap. */
    while (code >= 0 && avcodec_receive_frame(sound->decoder, sound->decoded) >= 0)
        if ((code = follow_format(sound)) >= 0 && (code = keep_in_step(sound)) >= 0)
            code = resample(sound, (const uint8_t **)sound->decoded->extended_data,
                            sound->decoded->nb_samples);
    return packet || code < 0 ? code : sound_finish(sound);
}

int sound_open_for_samples(struct sound *sound, AVFormatContext *output,
                           const struct container *container)
{
    const AVChannelLayout mono = AV_CHANNEL_LAYOUT_MONO;
    int code = open_encoder(sound, &mono, SOUND_RATE, output, container);
    if (code < 0)
        return code;
    sound->decoded->format = AV_SAMPLE_FMT_FLT;
    sound->decoded->sample_rate = SOUND_RATE;
    sound->decoded->ch_layout = mono;
    return follow_format(sound);
}

int sound_write_samples(struct sound *sound, const float *samples, int count)
{
    return resample(sound, (const uint8_t *[]){(const uint8_t *)samples}, count);
}

int sound_finish(struct sound *sound)
{
    int code = resample(sound, NULL, 0);
    if (code < 0 || (code = encode_waiting(sound, true)) < 0)
        return code;
    return encoder_write(&sound->encoder, NULL);
}

void sound_close(struct sound *sound)
{
    encoder_close(&sound->encoder);
    if (sound->waiting)
        av_audio_fifo_free(sound->waiting);
    swr_free(&sound->resampler);
    av_frame_free(&sound->resampled);
    av_frame_free(&sound->decoded);
    avcodec_free_context(&sound->decoder);
}
