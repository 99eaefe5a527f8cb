/* Gives packets and frames times that go on steadily, where a file's own jump. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

/* The joints of a broadcast, where its clock starts again. A stream that pauses while the others go
 * on has a gap and no joint, so all streams share this. Times are in seconds. Starts as zeros. */
struct joints {
    bool started;
    double shift; /* what is added to the stamps after the newest joint */
    double end;   /* of all sound and pictures so far */
    struct joined_stream {
        bool started;
        double shift, last, next; /* The last two are decoding times. */
    } * streams;
    int count;
};

/* Moves the packet's stamps so that no joint is left. False for lack of memory. */
bool joints_close_up(struct joints *joints, const AVStream *stream, AVPacket *packet);
void joints_free(struct joints *joints);

/* The stamp at which the input starts, in seconds. */
double timeline_zero(const AVFormatContext *format);

/* One stream's times, in seconds from the start of the input. Starts as zeros. */
struct timeline {
    double shift, last, next;
    bool started;
};

/* Fills in a missing stamp, and carries on where the stamps go back by more than a second. */
double timeline_place(struct timeline *timeline, const AVFormatContext *format,
                      const AVStream *stream, int64_t stamp, double duration);
