/* The demo: the harbour scene as a poor sensor would see it. A frame depends only on its number. */
#include "base/clock.h"
#include "base/numbers.h"
#include "base/random.h"
#include "source/demo/harbour.h"
#include "source/kinds.h"

#include <stdlib.h>
#include <string.h>

enum { NOISE_PIXELS = 2 * FRAME_MAX_SIDE, PIXELS_PER_SPECK = 350 };

struct demo {
    struct source source;
    struct harbour *harbour;
    uint32_t frames;
    /* What noise adds and what it takes away; each row of a frame has a stretch of it. */
    uint8_t rises[4 * NOISE_PIXELS], falls[4 * NOISE_PIXELS];
};

/* Draws a number from a roughly normal distribution with this deviation. */
static double bell(uint64_t *random, double deviation)
{
    return (random_unit(random) + random_unit(random) + random_unit(random) - 1.5) * 2 * deviation;
}

static void make_noise(struct demo *demo)
{
    uint64_t random = 0;
    for (int i = 0; i < NOISE_PIXELS; i++) {
        double brightness = bell(&random, 4.5);
        for (int sample = 4 * i; sample < 4 * i + 3; sample++) {
            int noise = (int)(brightness + bell(&random, 3));
            demo->rises[sample] = (uint8_t)max_int(noise, 0);
            demo->falls[sample] = (uint8_t)max_int(-noise, 0);
        }
    }
}

/* All arithmetic stays within 8 bits, so that a vector holds twice as many samples. */
static void add_noise(uint8_t *restrict row, const uint8_t *restrict rises,
                      const uint8_t *restrict falls, int bytes)
{
    for (int i = 0; i < bytes; i++) {
        uint8_t ceiling = (uint8_t)~rises[i], level = row[i];
        level = level < ceiling ? level : ceiling;
        level = level > falls[i] ? level : falls[i];
        row[i] = (uint8_t)(level + rises[i] - falls[i]);
    }
}

static void spoil(const struct demo *demo, struct frame *frame)
{
    uint64_t random = demo->frames;
    int width = frame->shape.width, pixels = width * frame->shape.height;
    for (int start = 0; start < pixels; start += width) {
        size_t stretch = 4 * (size_t)random_below(&random, FRAME_MAX_SIDE);
        add_noise(frame->data + (size_t)start * 4, demo->rises + stretch, demo->falls + stretch,
                  4 * width);
    }
    for (int i = 0; i < pixels / PIXELS_PER_SPECK; i++)
        memset(frame->data + (size_t)random_below(&random, pixels) * 4, i % 2 ? 255 : 0, 3);
}

static enum source_result read_frame(struct source *source, struct pool *pool,
                                     struct frame **result, struct error *error)
{
    struct demo *demo = (struct demo *)source;
    if (!demo->harbour)
        demo->harbour = harbour_create(source->shape.width, source->shape.height, error);
    struct frame *frame = demo->harbour ? pool_acquire(pool, source->shape, error) : NULL;
    if (!frame)
        return SOURCE_FAILED;
    frame->captured = clock_now();
    harbour_draw(demo->harbour, demo->frames / source->rate, frame->data);
    spoil(demo, frame);
    frame->decode_ms = clock_ms_since(frame->captured);
    demo->frames++;
    *result = frame;
    return SOURCE_FRAME;
}

static void close_source(struct source *source)
{
    harbour_free(&((struct demo *)source)->harbour);
    free(source);
}

struct source *demo_open(const struct source_params *params, struct error *error)
{
    struct demo *demo = error_allocate(sizeof *demo, error);
    if (!demo)
        return NULL;
    struct frame_shape shape = params->shape;
    demo->source = (struct source){
        .read = read_frame,
        .close = close_source,
        .name = "demo",
        .shape = {.format = PIXEL_BGRA,
                  .width = shape.width ? shape.width : FRAME_USUAL_WIDTH,
                  .height = shape.height ? shape.height : FRAME_USUAL_HEIGHT},
        .rate = source_rate_or_default(params->rate),
        .stored = true,
        .endless = true,
    };
    make_noise(demo);
    return &demo->source;
}
