/* The parts of --check. Each tries one thing that a call needs, and disturbs no running call. They
 * run in child processes, and so leave some of the tidying up to the exit. */
#pragma once

#include "control/settings/options.h"

enum verdict {
    VERDICT_PROBLEM,    /* it does not work */
    VERDICT_LIMITATION, /* it works, but less well than it could */
    VERDICT_OK,
};

struct finding {
    enum verdict verdict;
    struct error message; /* a command that mends it is in backquotes */
    bool used_by_camfilter, held_by_pipewire;
};

typedef void probe(const struct options *options, struct finding *finding);

probe probe_opencl, probe_camera, probe_loopback, probe_pipewire, probe_display, probe_person_model;

#define finding_set(finding, which, ...)                                                           \
    ((finding)->verdict = (which), error_set(&(finding)->message, EXIT_DONE, __VA_ARGS__))
