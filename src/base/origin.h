/* What outputs need to know of a source besides its frames. Zeros are what it does not have.
 * Pointers last as long as the source. */
#pragma once

#include "base/numbers.h"

#include <stdbool.h>

enum field_order { FIELDS_NONE, FIELDS_TOP_FIRST, FIELDS_BOTTOM_FIRST };

/* This is what HDR video tells a screen about its light. Colours are CIE x and y, and light is in
 * nits. */
struct hdr_metadata {
    double primaries[3][2], white[2]; /* of the screen on which it was graded */
    double darkest, brightest;        /* of that screen */
    int content_peak, content_mean;   /* its brightest pixel, and its brightest frame */
};

struct origin {
    /* These are the files that are read, which no output may replace. */
    const char *const *files;
    int file_count;
    bool pictures; /* each file is a frame, and gives it its name */
    bool folder;

    long frames;          /* about how many there are */
    struct fraction tick; /* frames have times of their own, in multiples of this many seconds */
    bool varying;         /* those times are known to be uneven */
    const struct video_file *video; /* how libav reads the source again; NULL if it cannot */
    bool y4m;
    bool read_once; /* what has been read cannot be read again */

    /* When a video or a single picture was taken, as ISO 8601 text; empty if that is unknown. */
    char date[40];

    int primaries, transfer; /* the codes of ITU-T H.273 */
    bool colour_at_left;     /* colour samples lie on their first pixel, and not between two */
    bool matrix_unknown;     /* players would not take the frames for BT.601, as we do */
    enum field_order fields; /* of interlaced video */
    struct hdr_metadata hdr;
    bool tone_mapped; /* the file is HDR, but its frames come as ordinary ones */
};

/* Tells whether players take video of this size for BT.709, where it names no matrix. */
static inline bool origin_is_hd(int width, int height)
{
    return width >= 1280 || height > 576;
}
