/* Encodes a sound track: a microphone's, or a file's anew for a container that does not take it as
 * it is. Gaps in a file's become silence, so that it stays in step. Functions return libav's codes.
 */
#pragma once

#include "adapters/libav/container.h"
#include "adapters/libav/encoder.h"
#include "adapters/libav/input.h"

/* Starts as zeros. */
struct sound {
    AVCodecContext *decoder; /* NULL for a microphone */
    AVFrame *decoded, *resampled;
    struct SwrContext *resampler;
    struct sound_format {
        int samples, rate, channels;
    } format;     /* what the resampler is set up for */
    bool unmixed; /* Each channel stays as it is, whatever speaker it is for. */
    struct AVAudioFifo *waiting;
    struct encoder encoder;
    int64_t written; /* samples that the encoder has had */
};

int sound_open(struct sound *sound, struct input *input, const AVStream *stream,
               AVFormatContext *output, const struct container *container);
/* The packet's times count from the start of the output. NULL writes all that is left. */
int sound_write(struct sound *sound, const AVPacket *packet);

/* These three are for a microphone's sound, which has one channel at SOUND_RATE and no gaps. */
int sound_open_for_samples(struct sound *sound, AVFormatContext *output,
                           const struct container *container);
int sound_write_samples(struct sound *sound, const float *samples, int count);
int sound_finish(struct sound *sound);

/* Accepts a zeroed or half-open one. */
void sound_close(struct sound *sound);
