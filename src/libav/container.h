/* The formats that are written, and what goes into each. */
#pragma once

#include <libavcodec/codec_id.h>
#include <stdbool.h>

/* Options are "name=value:name=value". */
struct video_encoding {
    const char *encoder;
    const char *converting, *recording;
    bool even_sides; /* 4:2:0 needs them */
};

struct container {
    const char *extensions, *muxer;
    const char *growing; /* the muxer's options that keep a growing file playable */
    const struct video_encoding *video;
    bool fixed_rate; /* it counts frames and samples, and has no time stamps */

    bool takes_all;            /* whatever libav can put into it */
    enum AVCodecID copied[12]; /* or else the sound and subtitles that players expect there */
    const char *sound_encoder; /* for other sound */
};

/* `name` has one of VIDEO_OUTPUT_EXTENSIONS. */
const struct container *container_for(const char *name);
bool container_takes(const struct container *container, enum AVCodecID codec);
