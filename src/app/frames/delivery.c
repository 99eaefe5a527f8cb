#include "app/frames/delivery.h"

#include <math.h>

bool delivery_start(struct delivery *delivery, const struct delivery_params *params,
                    struct error *error)
{
    *delivery = (struct delivery){.params = *params};
    for (int i = 0; i < params->sink_count; i++) {
        delivery->shapes[delivery->shape_count++] = params->sinks[i]->shape;
        if (!output_start(&delivery->outputs[delivery->output_count++], params->sinks[i],
                          params->live, params->outcome, error))
            return false;
    }
    /* With no outputs and no preview the frames still come back, so that their times are real. */
    if (params->preview || params->sink_count == 0)
        delivery->shapes[delivery->shape_count++] = (struct frame_shape){.format = PIXEL_BGRA};
    return true;
}

void delivery_close(struct delivery *delivery)
{
    for (int i = 0; i < delivery->output_count; i++)
        slot_close(&delivery->outputs[i].slot);
}

bool delivery_join(struct delivery *delivery, double deadline)
{
    bool joined = true;
    for (int i = 0; i < delivery->output_count; i++)
        joined &= thread_join(&delivery->outputs[i].thread,
                              delivery->outputs[i].sink->on_disk ? INFINITY : deadline);
    return joined;
}

void delivery_destroy(struct delivery *delivery)
{
    delivery_thaw(delivery);
    for (int i = 0; i < delivery->output_count; i++)
        output_destroy(&delivery->outputs[i]);
}

static enum slot_result hand_to(struct delivery *delivery, int index, struct frame *frame)
{
    struct output *output = &delivery->outputs[index];
    if (output->sink->keeps_size) {
        delivery->shapes[index] = frame->shape;
        delivery->shapes[index].transparent = output->sink->shape.transparent;
    }
    if (output->sink->is_camera && delivery->params.preview)
        delivery->frozen[index] = frame_retain(frame);
    enum slot_result result = slot_put(&output->slot, frame);
    /* A fast output has all its frames before a slow one has. */
    if (result == SLOT_OK && ++delivery->handed[index] == delivery->params.frames)
        slot_close(&output->slot);
    return result;
}

void delivery_hand_out(struct delivery *delivery, struct frame *const *results)
{
    delivery_thaw(delivery);
    bool lost = false;
    int closed = 0;
    for (int i = 0; i < delivery->output_count; i++) {
        enum slot_result result = hand_to(delivery, i, results[i]);
        lost |= result == SLOT_DISPLACED;
        closed += result == SLOT_CLOSED;
    }
    /* The window outlasts outputs that have failed, but not those that have all they wanted. */
    bool failed = atomic_load(&delivery->params.outcome->status) != EXIT_DONE;
    delivery->unwanted =
        closed > 0 && closed == delivery->output_count && !(failed && delivery->params.preview);
    if (lost)
        delivery->undelivered++;
    else
        delivery->delivered++;
}

void delivery_withhold(struct delivery *delivery)
{
    delivery_thaw(delivery);
    if (delivery->output_count > 0)
        delivery->undelivered++;
    else
        delivery->delivered++;
}

bool delivery_repeat(struct delivery *delivery)
{
    bool any = false;
    for (int i = 0; i < delivery->output_count; i++) {
        if (delivery->frozen[i]) {
            slot_put(&delivery->outputs[i].slot, delivery->frozen[i]);
            any = true;
        }
    }
    return any;
}

void delivery_thaw(struct delivery *delivery)
{
    for (int i = 0; i < delivery->output_count; i++)
        frame_release(&delivery->frozen[i]);
}
