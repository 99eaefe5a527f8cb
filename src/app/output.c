#include "app/output.h"

#include <math.h>

static void *write_frames(void *argument)
{
    struct output *output = argument;
    struct error error;
    struct frame *frame;
    bool written = true;
    while (written && slot_take(&output->slot, INFINITY, &frame) == SLOT_OK) {
        written = output->sink->write(output->sink, frame, &error);
        frame_release(&frame);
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
