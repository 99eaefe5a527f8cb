/* Carries a file's sound, subtitles, fonts and chapters into an output. It reads the file by
 * itself, at the pace of the writer, so nothing queues up beside the frames. Functions return
 * libav's codes.
 */
#pragma once

#include "adapters/libav/container.h"
#include "adapters/libav/libav.h"
#include "adapters/libav/sound.h"

/* This code means that the second connection to a server has failed. */
enum { TRACKS_LOST = FFERRTAG('L', 'O', 'S', 'T') };

struct track {
    AVStream *to; /* NULL if it is left out */
    struct timeline timeline;
    bool met, trimmed;  /* A packet has come; the first lay in sound that was cut away. */
    int64_t next_stamp; /* the least that the muxer will take */
    struct sound sound; /* open if the track is encoded anew */
};

/* Starts as zeros, and then carries no tracks. */
struct tracks {
    const struct video_writer_params *params;
    const struct container *container;
    struct input input;
    AVFormatContext *output;
    struct track *tracks; /* one for each of the input's streams */
    int count;
    AVPacket *packet;
    bool held;  /* The packet has been read, and is not due yet. */
    bool ended; /* There are no more packets. */
    double due;
};

/* Adds the tracks' streams after that of the picture. Call it before the output's header is
 * written. A notice names whatever is left out. */
int tracks_open(struct tracks *tracks, const struct video_writer_params *params,
                const struct container *container, AVFormatContext *output);
/* Writes what starts before this many seconds. */
int tracks_write_until(struct tracks *tracks, double time);
/* Writes the rest: up to `end` seconds if the run is limited, and else all. */
int tracks_finish(struct tracks *tracks, double end);
/* Accepts a zeroed or half-open one. */
void tracks_close(struct tracks *tracks);
