/* What outputs need to know of a source besides its frames. Zeros are what it does not have.
 * Pointers last as long as the source. */
#pragma once

#include "base/numbers.h"

#include <stdbool.h>

struct origin {
    /* The files that are read, which no output may replace. */
    const char *const *files;
    int file_count;
    bool pictures; /* each file is a frame, and gives it its name */
    bool folder;

    long frames;          /* about how many there are */
    struct fraction tick; /* frames have times of their own, in multiples of this many seconds */
    bool varying;         /* and they are known to be uneven */
    const char *tracks;   /* where libav finds sound or subtitles that go with the frames */
    bool y4m;
    bool fleeting; /* what has been read cannot be read again */

    /* When a video or a single picture was taken, as ISO 8601 text; empty if that is unknown. */
    char date[40];

    int primaries, transfer; /* the codes of ITU-T H.273 */
    bool colour_at_left;     /* colour samples lie on their first pixel, and not between two */
};
