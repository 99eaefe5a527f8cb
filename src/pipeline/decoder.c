#include "pipeline/decoder.h"

#include "base/clock.h"

#include <math.h>

/* False if no more are wanted. */
static bool decode(struct decoder *decoder, const struct frame *compressed, double *seconds)
{
    double start = clock_now();
    struct frame *frame;
    struct error error;
    enum jpeg_result result =
        decoder->jpeg->decode(compressed->data, compressed->bytes, &decoder->pool, &frame, &error);
    if (result == JPEG_DAMAGED)
        damage_note(decoder->damage, compressed->sequence, &error);
    if (result == JPEG_FAILED)
        outcome_note_failure(decoder->outcome, &error);
    if (result != JPEG_DECODED)
        return result == JPEG_DAMAGED;
    *seconds = clock_now() - start;
    frame_inherit(frame, compressed);
    frame->decode_ms += *seconds * 1e3;
    enum slot_result handed = slot_put(decoder->decoded, frame);
    frame_release(&frame);
    return handed != SLOT_CLOSED;
}

static void *decode_frames(void *argument)
{
    struct decoder *decoder = argument;
    double seconds = 0;
    for (;;) {
        if (decoder->decoded->policy == SLOT_NEWEST)
            slot_await_demand(decoder->decoded, seconds);
        struct frame *compressed;
        if (slot_take(&decoder->compressed, INFINITY, &compressed) != SLOT_OK)
            return NULL;
        bool wanted = decode(decoder, compressed, &seconds);
        frame_release(&compressed);
        if (!wanted)
            break;
    }
    slot_close(&decoder->compressed);
    slot_close(decoder->decoded);
    return NULL;
}

static bool start(struct decoder *decoder, struct error *error)
{
    decoder->jpeg = module_load("jpeg", "MJPEG frames", error);
    if (!decoder->jpeg)
        return false;
    slot_init(&decoder->compressed, decoder->decoded->policy);
    if (thread_start(&decoder->thread, "decoder", decode_frames, decoder, error))
        return true;
    slot_destroy(&decoder->compressed);
    return false;
}

enum slot_result decoder_put(struct decoder *decoder, struct frame *frame)
{
    struct error error;
    if (decoder->thread.running || start(decoder, &error))
        return slot_put(&decoder->compressed, frame);
    outcome_note_failure(decoder->outcome, &error);
    return SLOT_CLOSED;
}

void decoder_finish(struct decoder *decoder)
{
    if (!decoder->thread.running)
        return;
    slot_close(&decoder->compressed);
    thread_join(&decoder->thread, INFINITY);
    slot_destroy(&decoder->compressed);
}
