#include "sink/sink.h"

#include "base/clock.h"

#include <math.h>

/* The placeholder comes after 2.5 times the wait for the last frame, within these limits. */
static const double least_timeout = 0.6, most_timeout = 3, placeholder_seconds = 0.2;
static const double idle_seconds = 0.1;

bool sink_drain(struct sink *sink, struct slot *slot, struct error *error)
{
    double timeout = 0, last_frame = 0;
    while (!sink->broken && !sink->full) {
        struct frame *frame;
        double deadline = sink->write_placeholder ? clock_now() + timeout
                          : sink->idle            ? clock_now() + idle_seconds
                                                  : INFINITY;
        if (slot_take(slot, deadline, &frame) == SLOT_CLOSED)
            break;
        if (frame) {
            double slow = 2.5 * (clock_now() - last_frame);
            timeout = slow > least_timeout && slow < most_timeout ? slow : least_timeout;
            last_frame = clock_now();
            sink->broken = !sink->write(sink, frame, error);
            frame_release(&frame);
        } else if (sink->write_placeholder) {
            timeout = placeholder_seconds;
            sink->broken = !sink->write_placeholder(sink, error);
        } else if (sink->idle) {
            sink->broken = !sink->idle(sink, error);
        }
    }
    slot_close(slot);
    return !sink->broken;
}

bool sink_close(struct sink **sink, enum sink_ending ending, struct error *error)
{
    if (*sink && (*sink)->broken && ending == SINK_COMPLETE)
        ending = SINK_ABANDONED;
    bool closed = !*sink || (*sink)->close(*sink, ending, error);
    *sink = NULL;
    return closed;
}

bool sink_check_not_input(const char *path, const struct file_set *inputs, struct error *error)
{
    return !file_set_has(inputs, path) ||
           error_fail(error, "'%s' is the input, which is never overwritten; choose another name",
                      path);
}
