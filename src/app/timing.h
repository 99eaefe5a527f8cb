/* What one frame took, stage by stage. */
#pragma once

#include "filter/processor.h"

enum stage {
    STAGE_DECODE,
    STAGE_UPLOAD,
    STAGE_FILTER,
    STAGE_DOWNLOAD,
    STAGE_DRAW,
    STAGE_TOTAL,
    STAGES
};

struct timing {
    long sequence;
    double captured;
    int width, height;
    struct chain chain;
    double ms[STAGES], each_ms[CHAIN_CAPACITY];
    long dropped; /* since the frame before */
};
