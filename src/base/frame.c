#include "base/frame.h"

bool frame_size_check(int width, int height, struct error *error)
{
    if (width > FRAME_MAX_SIDE || height > FRAME_MAX_SIDE)
        return error_fail(error,
                          "a %dx%d frame is over the limit of %d pixels a side; use a smaller size",
                          width, height, FRAME_MAX_SIDE);
    return true;
}

void frame_inherit(struct frame *frame, const struct frame *origin)
{
    frame->sequence = origin->sequence;
    frame->segment = origin->segment;
    frame->captured = origin->captured;
    frame->decode_ms = origin->decode_ms;
    frame->time = origin->time;
    frame->duration = origin->duration;
    frame->file = origin->file;
    frame->gray = origin->gray;
}

struct frame *frame_retain(struct frame *frame)
{
    atomic_fetch_add(&frame->references, 1);
    return frame;
}

void frame_release(struct frame **frame)
{
    if (*frame)
        atomic_fetch_sub(&(*frame)->references, 1);
    *frame = NULL;
}
