#include "pipeline/delivery.h"

#include <math.h>

static void on_end(struct output *output, struct error *failure)
{
    struct outcome *outcome = output->context;
    if (failure)
        outcome_note_loss(outcome, failure);
    /* A full disk stops a recording, but not the window or the call. */
    if (failure && !(output->live && output->sink->on_disk))
        outcome_end(outcome);
    outcome_let_go(outcome);
}

bool delivery_start(struct delivery *delivery, const struct delivery_params *params,
                    struct error *error)
{
    delivery->params = *params;
    delivery->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (int i = 0; i < params->sink_count; i++) {
        delivery->shapes[i] = params->sinks[i]->shape;
        delivery->started = ++delivery->count;
        delivery->outputs[i] =
            (struct output){.sink = params->sinks[i], .on_end = on_end, .context = params->outcome};
        outcome_hold(params->outcome);
        if (!output_start(&delivery->outputs[i], params->live, error))
            return false;
    }
    return true;
}

static void on_end_of_added(struct output *output, struct error *failure)
{
    if (failure)
        outcome_fail(output->context, failure);
}

bool delivery_add(struct delivery *delivery, struct sink *sink, struct error *error)
{
    int index = delivery->started;
    struct output *output = &delivery->outputs[index];
    *output = (struct output){
        .sink = sink, .on_end = on_end_of_added, .context = delivery->params.outcome};
    if (!output_start(output, true, error)) {
        slot_destroy(&output->slot);
        return false;
    }
    delivery_set_shape(delivery, index, sink->shape);
    delivery->started++;
    return true;
}

void delivery_set_shape(struct delivery *delivery, int index, struct frame_shape shape)
{
    pthread_mutex_lock(&delivery->lock);
    delivery->new_shapes[index] = shape;
    pthread_mutex_unlock(&delivery->lock);
}

void delivery_take_changes(struct delivery *delivery)
{
    pthread_mutex_lock(&delivery->lock);
    delivery->count = delivery->started;
    for (int i = 0; i < delivery->count; i++) {
        if (delivery->new_shapes[i].format != PIXEL_NONE)
            delivery->shapes[i] = delivery->new_shapes[i];
        delivery->new_shapes[i].format = PIXEL_NONE;
    }
    pthread_mutex_unlock(&delivery->lock);
}

void delivery_close(struct delivery *delivery)
{
    for (int i = 0; i < delivery->started; i++)
        slot_close(&delivery->outputs[i].slot);
}

bool delivery_join(struct delivery *delivery, double deadline)
{
    bool joined = true;
    for (int i = 0; i < delivery->started; i++)
        joined &= thread_join(&delivery->outputs[i].thread,
                              delivery->outputs[i].sink->on_disk ? INFINITY : deadline);
    return joined;
}

void delivery_destroy(struct delivery *delivery)
{
    delivery_forget_last_frames(delivery);
    for (int i = 0; i < delivery->started; i++)
        slot_destroy(&delivery->outputs[i].slot);
}

static enum slot_result hand_to(struct delivery *delivery, int index, struct frame *frame)
{
    struct output *output = &delivery->outputs[index];
    if (output->sink->keeps_size) {
        delivery->shapes[index] = frame->shape;
        delivery->shapes[index].transparent = output->sink->shape.transparent;
    }
    if (output->sink->is_camera)
        delivery->last_frames[index] = frame_retain(frame);
    enum slot_result result = slot_put(&output->slot, frame);
    /* A fast output has all its frames before a slow one has. */
    if (result == SLOT_OK && ++delivery->handed[index] == delivery->params.frames)
        slot_close(&output->slot);
    return result;
}

static void tell_of_flattening(struct delivery *delivery)
{
    for (int i = 0; i < delivery->count; i++)
        if (!delivery->shapes[i].transparent)
            log_write(delivery->params.outcome->log, LOG_NOTICE,
                      "'%s' is written without transparency, over black",
                      delivery->params.names[i]);
    delivery->told_of_flattening = true;
}

void delivery_hand_out(struct delivery *delivery, struct frame *const *results, bool transparent)
{
    if (transparent && !delivery->told_of_flattening)
        tell_of_flattening(delivery);
    delivery_forget_last_frames(delivery);
    bool lost = false;
    int closed = 0;
    for (int i = 0; i < delivery->count; i++) {
        enum slot_result result = hand_to(delivery, i, results[i]);
        lost |= result == SLOT_DISPLACED;
        closed += result == SLOT_CLOSED;
    }
    /* The window outlasts outputs that have failed, but not those that have all they wanted. */
    bool failed = atomic_load(&delivery->params.outcome->status) != EXIT_DONE;
    delivery->unwanted =
        closed > 0 && closed == delivery->count && !(failed && delivery->params.outlasts_failures);
    if (lost)
        delivery->undelivered++;
    else
        delivery->delivered++;
}

void delivery_withhold(struct delivery *delivery)
{
    if (delivery->count > 0)
        delivery->undelivered++;
    else
        delivery->delivered++;
}

void delivery_repeat(struct delivery *delivery)
{
    for (int i = 0; i < delivery->count; i++)
        if (delivery->last_frames[i])
            slot_put(&delivery->outputs[i].slot, delivery->last_frames[i]);
}

void delivery_forget_last_frames(struct delivery *delivery)
{
    for (int i = 0; i < delivery->count; i++)
        frame_release(&delivery->last_frames[i]);
}
