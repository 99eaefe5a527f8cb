/* The formats that are written, and what goes into each. */
#pragma once

#include <libavcodec/codec_id.h>
#include <stdbool.h>

/* This names one of libav's video encoders, and has our settings for it. */
struct video_encoding {
    const char *encoder;
    enum AVCodecID codec;
    const char *converting, *recording; /* options, as "name=value:name=value" */
    bool needs_bit_rate, interlaces;
};

/* These are the muxer's options that keep a growing file playable. */
struct growing {
    const char *usual, *with_microphone;
};

struct container {
    const char *extensions, *muxer;
    const struct growing *growing;
    /* The spare codec is for an FFmpeg that cannot encode the usual one. */
    enum AVCodecID usual_codec, spare_codec;
    bool fixed_rate; /* It counts frames and samples, and has no time stamps. */
    bool gapless;    /* Its players run the packets of sound together, whatever their stamps. */
    bool holds_alpha, holds_fonts;

    bool takes_all;            /* It holds whatever libav can put into it. */
    enum AVCodecID copied[12]; /* otherwise, the sound and subtitles that players expect */
    const char *sound_encoder; /* for other sound */
    const char *wide_encoder;  /* for sound with more channels than those of 7.1 */
};

/* Chooses the container by the name's extension, which is one of VIDEO_OUTPUT_EXTENSIONS. */
const struct container *container_for(const char *name);
bool container_takes(const struct container *container, enum AVCodecID codec);
/* Gives the first container that takes this sound or subtitle codec as it is, or NULL. */
const struct container *container_that_takes(enum AVCodecID codec);

/* Steps through the encodings that suit the container, best first. Pass NULL to get the first; the
 * result is NULL after the last. */
const struct video_encoding *container_next_encoding(const struct container *container,
                                                     const struct video_encoding *previous);
