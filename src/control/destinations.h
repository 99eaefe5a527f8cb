/* Opening the outputs of a run, after checking that none of them destroys an input or another. */
#pragma once

#include "control/settings/options.h"
#include "sink/sink.h"
#include "source/source.h"

/* Starts as zeros. */
struct destinations {
    struct sink *sinks[OPTIONS_MAX_OUTPUTS];
    struct sink_params params; /* all but the name, as snapshots and recordings need them */
    struct file_set inputs;
};

/* After a failure too, the sinks that are open have to be closed, and the rest freed. */
bool destinations_open(struct destinations *destinations, const struct options *options,
                       const struct source *source, struct error *error);
void destinations_free(struct destinations *destinations);
