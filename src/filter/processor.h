/* Takes one frame through the device: upload, the chain's filters, download. One thread. */
#pragma once

#include "base/pool.h"
#include "filter/chain.h"

/* A chain with its kernels, ready to run. */
struct built_chain {
    struct chain chain;
    struct filter filters[CHAIN_CAPACITY];
};

/* Device times, from OpenCL's events. */
struct stage_times {
    double upload_ms, filter_ms, download_ms;
};

struct processor {
    struct queue queue;
    struct pool results;
    struct surface surfaces[2];
};

bool processor_open(struct processor *processor, struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. All results must have been released. */
void processor_close(struct processor *processor);

/* `input` is a pinned frame that no other thread reads. The caller releases the result, which is
 * BGRA, and may be the input itself where there is nothing to do. */
struct frame *processor_run(struct processor *processor, const struct built_chain *built,
                            struct frame *input, struct stage_times *times, struct error *error);

/* Frees the chain and clears the caller's pointer, which may be NULL already. */
void built_chain_free(struct built_chain **built);
