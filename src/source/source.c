#include "source/source.h"

#include <string.h>

struct source *source_open(const struct source_params *params, struct error *error)
{
    if (!frame_size_check(params->shape.width, params->shape.height, error))
        return NULL;
    if (!params->name || strcmp(params->name, "demo") == 0)
        return demo_open(params, error);
    if (strcmp(params->name, "-") == 0)
        return pipe_source_open(params, error);
    error_set(error, EXIT_USAGE, "unknown input '%s'; use demo, or - for standard input",
              params->name);
    return NULL;
}

void source_close(struct source **source)
{
    if (*source)
        (*source)->close(*source);
    *source = NULL;
}
