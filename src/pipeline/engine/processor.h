/* Takes one frame through the device: upload and conversion to BGRA, analysis and the chain's
 * filters, then packing and download. One thread. */
#pragma once

#include "base/pool.h"
#include "base/side.h"
#include "pipeline/engine/built_chain.h"
#include "pipeline/engine/converter.h"
#include "pipeline/engine/transparency.h"

enum {
    PROCESSOR_MAX_RESULTS = 10,
    PROCESSOR_SURFACES = 4 * (CHAIN_CAPACITY + PROCESSOR_MAX_RESULTS)
};

/* Device times, from OpenCL's events. Conversions count with their transfers. */
struct stage_times {
    double upload_ms, filter_ms, download_ms;
    double each_ms[CHAIN_CAPACITY]; /* what `filter_ms` is the sum of */
};

/* What one chain is to make of a frame. */
struct processor_job {
    struct built_chain *chain;
    /* A shape with no width has the picture's size, stretched to its own pixel aspect. To any other
     * size the picture is fitted. */
    struct frame_shape shapes[PROCESSOR_MAX_RESULTS];
    int count;

    /* One for each shape. They may be one and the same, or the input where there is nothing to do.
     */
    struct frame *results[PROCESSOR_MAX_RESULTS];
    struct stage_times times;
};

struct processor {
    struct queue queue;
    struct pool results;
    struct pool fallback_frames; /* these stand in while `screen` has too few */
    struct converter converter;
    struct transparency transparency;
    struct surface surfaces[PROCESSOR_SURFACES];

    /* Set by the owner. */
    bool live;               /* filters then keep the picture steady */
    struct notices *notices; /* optional */
    struct pool *screen;     /* optional: BGRA is downloaded into its frames, where one is idle */
};

bool processor_open(struct processor *processor, struct compute *compute, struct error *error);
/* Accepts a zeroed or half-open one. All results must have been released. */
void processor_close(struct processor *processor);

/* Runs one job for each side of a split, or just one. They share the upload, and the analysis of
 * any picture that both chains have. `input` is pinned for this device, and no other thread reads
 * it. After a success, each job has to be released. */
bool processor_run(struct processor *processor, struct frame *input, struct processor_job *jobs,
                   int count, struct error *error);
void processor_job_release(struct processor_job *job);

/* Converts a tiny frame, so that the kernels before and after a chain are ready for these shapes,
 * whatever the chain. `input` is what is known of the source. */
bool processor_warm_up(struct processor *processor, struct frame_shape input,
                       const struct frame_shape *shapes, int count, struct error *error);
