/* The progress bar of a conversion, on standard error. */
#pragma once

#include "control/settings/options.h"

struct progress {
    bool shown;
    long total; /* 0 if unknown */
    double started;
};

/* It is shown only on a terminal that nothing else prints to. */
struct progress progress_begin(const struct options *options, long total);
void progress_update(const struct progress *progress, long frames);
void progress_end(const struct progress *progress);
