/* Carries a file's sound and subtitles into an output. It reads the file by itself, at the pace
 * of the writer, so nothing queues up beside the frames. Functions return libav's codes. */
#pragma once

#include "libav/container.h"
#include "libav/libav.h"
#include "libav/sound.h"

struct track {
    AVStream *to; /* NULL if it is left out */
    struct timeline timeline;
    int64_t next_stamp; /* the least that the muxer will take */
    struct sound sound; /* open if the track cannot be copied */
};

/* Starts as zeros, which carry nothing. */
struct tracks {
    struct input input;
    AVFormatContext *output;
    struct track *tracks; /* one for each of the input's streams */
    int count;
    AVPacket *packet;
    bool held, ended; /* the packet is not due yet; there are no more */
    double due;
};

/* Adds their streams, so it comes before the output's header. */
int tracks_open(struct tracks *tracks, const struct video_writer_params *params,
                const struct container *container, AVFormatContext *output);
/* Writes what starts before this many seconds. */
int tracks_write_until(struct tracks *tracks, double time);
int tracks_finish(struct tracks *tracks);
/* Accepts a zeroed or half-open one. */
void tracks_close(struct tracks *tracks);
