/* Makes a built chain out of the programs that a device keeps, and builds those that it lacks. Any
 * thread. */
#pragma once

#include "pipeline/engine/built_chain.h"
#include "pipeline/engine/programs.h"

struct assembler {
    struct compute *compute;
    bool live;
    struct programs programs;
};

enum effort {
    ONLY_KEPT, /* a missing program gives no chain, and no error */
    BUILD,
    BUILD_BESIDE_FRAMES,
    BUILD_FASTEST, /* the same, with the passes that a live run first does without */
};

struct built_chain *assembler_make(struct assembler *assembler, const struct chain *chain,
                                   enum effort effort, struct error *error);
