/* The CSV file of --stats. */
#pragma once

#include "pipeline/timing/timing.h"

struct stats {
    FILE *file; /* NULL if there is none */
    const char *path;
    long rows;
    double start;
};

/* Opens the file for writing, and returns its descriptor or -1. */
int stats_create(const char *path, bool overwrite, struct error *error);
/* These two need `file` and `path`. The first writes the heading. */
bool stats_begin(struct stats *stats, struct error *error);
bool stats_write(struct stats *stats, const struct timing *timing, struct error *error);
