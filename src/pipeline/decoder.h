/* The thread that decodes MJPEG, between capturing and filtering. In a live run it takes a frame
 * only when the filter is about to want one, so none is decoded in vain or grows stale after. */
#pragma once

#include "adapters/jpeg/jpeg.h"
#include "base/slot.h"
#include "base/thread.h"
#include "pipeline/damage.h"

/* Starts as zeros but for the first four. It belongs to the capture thread. */
struct decoder {
    struct slot *decoded; /* closed if decoding fails */
    struct damage *damage;
    struct outcome *outcome;
    struct pool pool;

    const struct jpeg_module *jpeg;
    struct slot compressed;
    struct thread thread;
};

/* As slot_put(), and starts the thread if need be. */
enum slot_result decoder_put(struct decoder *decoder, struct frame *frame);

/* Hands on what is waiting, and ends the thread if it runs. */
void decoder_finish(struct decoder *decoder);
