/* What one frame took, stage by stage. */
#pragma once

#include "pipeline/engine/processor.h"

enum stage {
    STAGE_DECODE,
    STAGE_UPLOAD,
    STAGE_FILTER,
    STAGE_DOWNLOAD,
    STAGE_DRAW,
    STAGE_TOTAL,
    STAGES
};

static inline double stages_on_device(const double ms[STAGES])
{
    return ms[STAGE_UPLOAD] + ms[STAGE_FILTER] + ms[STAGE_DOWNLOAD];
}

struct timing {
    long sequence;
    double captured;
    int width, height;
    const char *device;               /* its name, which lasts as long as the run */
    struct chain_text filters, title; /* of the chain */
    int filter_count;
    double ms[STAGES], each_ms[CHAIN_CAPACITY];
    float measured[CHAIN_CAPACITY]; /* by each filter; see filter_report() */
    double budget_ms;               /* until the source's next frame */
    long dropped;                   /* since the frame before */
    bool repeated; /* the held frame again, after a change: it is in no row or sum */
    bool unseen;   /* a newer frame was drawn in its place */
};
