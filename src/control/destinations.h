/* Opening the outputs of a run, after checking that none of them destroys an input or another. */
#pragma once

#include "control/settings/options.h"
#include "pipeline/pipeline.h"

/* Starts as zeros. */
struct destinations {
    struct sink *sinks[OPTIONS_MAX_OUTPUTS]; /* a virtual camera is in a virtual_switch */
    const char *names[OPTIONS_MAX_OUTPUTS];
    int count;
    bool starts_without_cameras; /* set by the owner: virtual cameras are off at first */
    struct sink_params params;   /* all but the name, as snapshots and recordings need them */
    struct file_set inputs;
};

/* After a failure too, the sinks that are open have to be closed, and the rest freed. */
bool destinations_open(struct destinations *destinations, const struct options *options,
                       const struct source *source, const struct chain *chain,
                       struct microphone *microphone, struct error *error);
/* Switches on the microphone that the options name. That of the configuration is for live runs. */
bool destinations_choose_microphone(struct destinations *destinations,
                                    const struct options *options, bool live, struct error *error);
void destinations_free(struct destinations *destinations);

/* Opens or closes all virtual cameras of a running pipeline. Without any, it adds `virtual`. */
bool destinations_switch_cameras(struct destinations *destinations, struct pipeline *pipeline,
                                 bool on, struct error *error);
/* The first virtual camera that is open, or NULL. */
const struct sink *destinations_camera(const struct destinations *destinations);
/* Whether a program reads a virtual camera, or may do so unseen. */
bool destinations_are_read(const struct destinations *destinations);
