#include "source/source.h"

#include "source/camera/choice.h"

#include <string.h>

static struct source *open_default(const struct source_params *params, struct error *error)
{
    if (params->wait || !params->may_use_demo || camera_is_meant(NULL))
        return camera_open(params, error);
    struct source *source = demo_open(params, error);
    if (source)
        source->notice = "no camera is connected, so this is the demo; plug one in and start again";
    return source;
}

static struct source *open_named(const struct source_params *params, struct error *error)
{
    if (strcmp(params->name, "demo") == 0)
        return demo_open(params, error);
    if (strcmp(params->name, "-") == 0)
        return pipe_source_open(params, error);
    if (strncmp(params->name, PIPELINE_PREFIX, strlen(PIPELINE_PREFIX)) == 0)
        return pipeline_open(params, error);
    if (params->wait || camera_is_meant(params->name))
        return camera_open(params, error);
    error_set(error, EXIT_FAILED,
              "no camera has '%s' in its name; plug it in, or see --list-cameras and --help",
              params->name);
    return NULL;
}

struct source *source_open(const struct source_params *params, struct error *error)
{
    if (!frame_size_check(params->shape.width, params->shape.height, error))
        return NULL;
    struct source *source = params->name ? open_named(params, error) : open_default(params, error);
    if (source && params->controls && params->controls[0] && !source->request_next) {
        error_set(error, EXIT_USAGE, "--control is for cameras, and the source is %s; leave it out",
                  source->name);
        source_close(&source);
    }
    return source;
}

void source_explain_stall(const char *name, struct error *error)
{
    error_set(error, EXIT_FAILED, "%s sends no pictures; waiting for it", name);
}

void source_close(struct source **source)
{
    if (*source)
        (*source)->close(*source);
    *source = NULL;
}
