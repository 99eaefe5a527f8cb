#include "app/capture.h"

#include "base/clock.h"

#include <math.h>

static void *capture_frames(void *argument)
{
    struct capture *capture = argument;
    const struct capture_params *params = &capture->params;
    struct source *source = params->source;
    double due = clock_now();
    for (long sequence = 0; params->limit == 0 || sequence < params->limit; sequence++) {
        struct frame *frame;
        struct error error;
        enum source_result result = source->read(source, &capture->pool, &frame, &error);
        if (result == SOURCE_FAILED)
            outcome_note_failure(params->outcome, &error);
        if (result != SOURCE_FRAME)
            break;
        frame->sequence = sequence;
        double captured = frame->captured;
        enum slot_result handed = slot_put(&capture->slot, frame);
        frame_release(&frame);
        if (handed == SLOT_CLOSED)
            break;
        if (params->live && source->stored) {
            /* Time that was lost is not made up with a burst. */
            due = fmax(due, captured - 0.5 / source->rate) + 1 / source->rate;
            clock_sleep_until(due);
        }
    }
    slot_close(&capture->slot);
    return NULL;
}

void capture_init(struct capture *capture, const struct capture_params *params)
{
    *capture = (struct capture){.params = *params, .pool.allocator = params->allocator};
    slot_init(&capture->slot, params->live ? SLOT_NEWEST : SLOT_EVERY);
}

bool capture_start(struct capture *capture, struct error *error)
{
    return thread_start(&capture->thread, "capture", capture_frames, capture, error);
}

void capture_destroy(struct capture *capture)
{
    slot_destroy(&capture->slot);
    pool_clear(&capture->pool);
}
