/* The CSV file of --stats. */
#pragma once

#include "app/timing/timing.h"

struct stats {
    FILE *file; /* NULL if there is none */
    const char *path;
    long rows;
    double start;
};

/* The path "-" means `text_stream`. */
bool stats_open(struct stats *stats, const char *path, bool overwrite, FILE *text_stream,
                struct error *error);
bool stats_write(struct stats *stats, const struct timing *timing, struct error *error);
/* Accepts a zeroed one. */
void stats_close(struct stats *stats);
