#include "filter/kinds/move.h"

#include "embedded.h"

bool move_write_source(struct filter *filter, const struct compute *compute, int step_across,
                       int step_down, FILE *source)
{
    fprintf(source, "#define STEP_ACROSS %d\n#define STEP_DOWN %d\n", step_across, step_down);
    return filter_write(filter, tiling_for_copy(compute), source, embedded_move_cl);
}

bool move_enqueue(const struct filter *filter, const struct frame_context *frame, int left, int top,
                  struct error *error)
{
    struct launch launch = filter_launch(filter, frame);
    launch_add(&launch, frame->from->width);
    launch_add(&launch, frame->from->height);
    launch_add(&launch, left);
    launch_add(&launch, top);
    return queue_launch(frame->queue, &launch, error);
}
