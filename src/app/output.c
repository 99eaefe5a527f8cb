#include "app/output.h"

#include "base/clock.h"

#include <math.h>

/* The placeholder comes after 2.5 times the wait for the last frame, within these limits. */
static const double least_patience = 0.6, most_patience = 3, placeholder_seconds = 0.1;

static void *write_frames(void *argument)
{
    struct output *output = argument;
    struct sink *sink = output->sink;
    struct error error;
    double patience = 0, last_frame = 0;
    bool written = true;
    while (written) {
        struct frame *frame;
        enum slot_result result = slot_take(
            &output->slot, sink->write_placeholder ? clock_now() + patience : INFINITY, &frame);
        if (result == SLOT_CLOSED)
            break;
        if (frame) {
            double slow = 2.5 * (clock_now() - last_frame);
            patience = slow > least_patience && slow < most_patience ? slow : least_patience;
            last_frame = clock_now();
            written = sink->write(sink, frame, &error);
            frame_release(&frame);
        } else if (sink->write_placeholder) {
            patience = placeholder_seconds;
            written = sink->write_placeholder(sink, &error);
        }
    }
    if (!written)
        outcome_fail(output->outcome, &error);
    slot_close(&output->slot);
    return NULL;
}

bool output_start(struct output *output, struct sink *sink, bool live, struct outcome *outcome,
                  struct error *error)
{
    *output = (struct output){.sink = sink, .outcome = outcome};
    slot_init(&output->slot, live ? SLOT_NEWEST : SLOT_EVERY);
    return thread_start(&output->thread, "output", write_frames, output, error);
}

void output_destroy(struct output *output)
{
    slot_destroy(&output->slot);
}
