/* Takes one frame through the device: upload and conversion to BGRA, the chain's filters, then
 * packing and download. One thread. */
#pragma once

#include "base/pool.h"
#include "filter/chain.h"
#include "filter/converter.h"
#include "filter/transparency.h"

enum {
    PROCESSOR_MAX_RESULTS = 10,
    PROCESSOR_SURFACES = 2 * (CHAIN_CAPACITY + PROCESSOR_MAX_RESULTS + 1)
};

/* A chain with its kernels, ready to run. */
struct built_chain {
    struct chain chain;
    struct filter filters[CHAIN_CAPACITY];
};

/* Device times, from OpenCL's events. Conversions count with their transfers. */
struct stage_times {
    double upload_ms, filter_ms, download_ms;
    double each_ms[CHAIN_CAPACITY]; /* what `filter_ms` is the sum of */
};

struct processor {
    struct queue queue;
    struct pool results;
    struct pool stopgaps; /* stand in while `screen` has too few frames */
    struct converter converter;
    struct transparency transparency;
    struct surface surfaces[PROCESSOR_SURFACES], fitted[PROCESSOR_MAX_RESULTS];
    /* Set by the owner. */
    bool live;           /* filters then keep the picture steady */
    struct pool *screen; /* optional: BGRA is downloaded into its frames, where one is idle */
    long take;           /* of the last frame */
};

bool processor_open(struct processor *processor, struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. All results must have been released. */
void processor_close(struct processor *processor);

/* Gives the filtered picture in each of `count` shapes. One with no width has the picture's size,
 * stretched to its own pixel aspect; to any other size the picture is fitted.
 *
 * `input` is pinned for this device, and no other thread reads it. The caller releases each result.
 * They may be one and the same, or the input itself where there is nothing to do. */
bool processor_run_for(struct processor *processor, struct built_chain *built, struct frame *input,
                       const struct frame_shape *shapes, int count, struct frame **results,
                       struct stage_times *times, struct error *error);

/* The same for one result in BGRA. */
struct frame *processor_run(struct processor *processor, struct built_chain *built,
                            struct frame *input, struct stage_times *times, struct error *error);

/* Converts a tiny frame, so that the kernels before and after this chain are ready. `input`
 * is what is known of the source. */
bool processor_rehearse(struct processor *processor, const struct chain *chain,
                        struct frame_shape input, const struct frame_shape *shapes, int count,
                        struct error *error);

/* Frees the chain and clears the caller's pointer, which may be NULL already. */
void built_chain_free(struct built_chain **built);
