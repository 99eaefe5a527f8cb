#include "sink/sink.h"

#include <string.h>

struct sink *sink_open(const struct sink_params *params, struct error *error)
{
    if (strcmp(params->name, "-") == 0)
        return pipe_sink_open(params, error);
    if (virtual_is_meant(params->name))
        return virtual_open(params, error);
    error_set(error, EXIT_USAGE, "unknown output '%s'; use virtual, or - for standard output",
              params->name);
    return NULL;
}

bool sink_close(struct sink **sink, bool complete, struct error *error)
{
    bool closed = !*sink || (*sink)->close(*sink, complete, error);
    *sink = NULL;
    return closed;
}
