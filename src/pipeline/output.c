#include "pipeline/output.h"

static void *write_frames(void *argument)
{
    struct output *output = argument;
    struct error error;
    if (!output->sink && (output->sink = output->open(output, &error)))
        output->sink->live = output->live;
    bool written = output->sink && sink_drain(output->sink, &output->slot, &error);
    slot_close(&output->slot);
    output->on_end(output, written ? NULL : &error);
    return NULL;
}

bool output_start(struct output *output, bool live, struct error *error)
{
    output->live = live;
    if (output->sink)
        output->sink->live = live;
    slot_init(&output->slot, live ? SLOT_NEWEST : SLOT_EVERY);
    return thread_start(&output->thread, "output", write_frames, output, error);
}
