#include "app/frames/output.h"

static void *write_frames(void *argument)
{
    struct output *output = argument;
    struct sink *sink = output->sink;
    struct error error;
    if (!sink_drain(sink, &output->slot, &error)) {
        outcome_note_loss(output->outcome, &error);
        /* A full disk stops a recording, but not the window or the call. */
        if (!sink->live || !sink->on_disk)
            outcome_end(output->outcome);
    }
    outcome_let_go(output->outcome);
    return NULL;
}

bool output_start(struct output *output, struct sink *sink, bool live, struct outcome *outcome,
                  struct error *error)
{
    *output = (struct output){.sink = sink, .outcome = outcome};
    sink->live = live;
    outcome_hold(outcome);
    slot_init(&output->slot, live ? SLOT_NEWEST : SLOT_EVERY);
    return thread_start(&output->thread, "output", write_frames, output, error);
}

void output_destroy(struct output *output)
{
    slot_destroy(&output->slot);
}
