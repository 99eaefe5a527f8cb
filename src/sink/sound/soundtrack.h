/* Keeps a recording's sound abreast of its picture. Both are timed by the monotonic clock, so
 * dropped frames cannot part them. While no frames come, the last one is repeated and the sound
 * goes on. It is for the recording's own thread. */
#pragma once

#include "adapters/libav/libav.h"
#include "sink/sound/microphone.h"

/* Starts as zeros, and then does nothing. */
struct soundtrack {
    const struct libav_module *libav;
    struct video_writer *writer;
    struct microphone *microphone;
    struct sound_ring *ring; /* NULL unless the recording has sound */

    int64_t position;   /* of the next sample to write */
    double picture_end; /* until when the frames so far last */
    double delay;       /* between the last frame's time and its writing */
};

/* Has the microphone opened, if it is on, for a recording that starts with this frame. Returns
 * whether it is. Set `libav` and `writer` before the next call. */
bool soundtrack_begin(struct soundtrack *track, struct microphone *microphone,
                      const struct frame *first);
/* Writes the sound that has come, as far as the end of this frame, which has just been written. */
bool soundtrack_follow(struct soundtrack *track, const struct frame *frame, struct error *error);
/* Call it several times a second while no frames come, and with `last` before the file ends. */
bool soundtrack_continue(struct soundtrack *track, bool last, struct error *error);
/* Lets the microphone close. It may be called again. */
void soundtrack_end(struct soundtrack *track);
