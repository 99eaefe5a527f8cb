/* Gives packets and frames times that go on steadily, where a file's own jump. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

/* A splice is a place where a broadcast's clock starts again. A stream that pauses while the others
 * go on has a gap and no splice, so all streams share this. Times are in seconds. Starts as
 * zeros. */
struct splices {
    bool started;
    double shift; /* what is added to the stamps after the newest splice */
    double end;   /* of all sound and pictures so far */
    struct spliced_stream {
        bool started;
        double shift, last, next; /* The last two are decoding times. */
    } * streams;
    int count;
};

/* Shifts the packet's stamps so that time runs on across splices. False means no memory. */
bool splices_close_up(struct splices *splices, const AVStream *stream, AVPacket *packet);
void splices_free(struct splices *splices);

/* Gives the time stamp at which the input starts, in seconds. */
double timeline_zero(const AVFormatContext *format);

/* This follows one stream's times, in seconds from the start of the input. Starts as zeros. */
struct timeline {
    double shift, last, next;
    bool started;
};

/* Fills in a missing stamp, and carries on where the stamps go back by more than a second. */
double timeline_place(struct timeline *timeline, const AVFormatContext *format,
                      const AVStream *stream, int64_t stamp, double duration);
