/* What a decoded frame's colours mean, and the conversion of those that the device cannot take:
 * YCgCo, and HDR or a wide gamut on its way to an ordinary screen. */
#pragma once

#include "base/error.h"
#include "base/origin.h"
#include "base/tone_map.h"

#include <libavformat/avformat.h>

/* Starts as zeros but for the first two members. */
struct colours {
    bool keeps_hdr;
    double peak_nits; /* 0 if unknown */

    struct tone_map map;
    int primaries, transfer; /* what `map` is made for */
    AVFrame *converted;
};

/* Gives a frame without a matrix the one that players assume, which for HD is BT.709. */
void colours_complete(AVFrame *decoded);
/* Fails for a matrix that cannot be converted rightly. `name` is the video's. */
bool colours_check(const AVFrame *decoded, const char *name, struct error *error);
struct hdr_metadata colours_hdr_of(const AVFrame *decoded, const AVStream *stream);

bool colours_are_mapped(const struct colours *colours, const AVFrame *decoded);
/* Gives `decoded` itself if the device can take it, and else BGRA that lasts until the next call.
 */
const AVFrame *colours_convert(struct colours *colours, const AVFrame *decoded,
                               struct error *error);
void colours_close(struct colours *colours);
