/* A GStreamer pipeline. */
#include "adapters/gstreamer/gstreamer.h"
#include "source/kinds.h"

#include <stdlib.h>
#include <string.h>

struct gstreamer_source {
    struct source source;
    const struct gstreamer_module *gstreamer;
    struct gstreamer_pipeline *pipeline;
};

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    struct gstreamer_source *own = (struct gstreamer_source *)source;
    if (!own->gstreamer->read(own->pipeline, pool, frame, error))
        return SOURCE_FAILED;
    return *frame ? SOURCE_FRAME : SOURCE_END;
}

static void close_source(struct source *source)
{
    struct gstreamer_source *own = (struct gstreamer_source *)source;
    if (own->pipeline)
        own->gstreamer->close(own->pipeline);
    free(own);
}

static bool start(struct gstreamer_source *own, const char *text, struct error *error)
{
    struct source *source = &own->source;
    double rate = 0;
    own->gstreamer = module_load("gstreamer", "GStreamer pipelines", error);
    if (!own->gstreamer)
        return false;
    own->pipeline = own->gstreamer->open(text, &source->shape, &rate, error);
    if (!own->pipeline)
        return false;
    source->stored = own->gstreamer->stop_pacing(own->pipeline);
    source->real_time = !source->stored;
    source->rate = source_rate_or_default(rate);
    source->origin.files = own->gstreamer->files(own->pipeline, &source->origin.file_count);
    return true;
}

struct source *gstreamer_source_open(const struct source_params *params, struct error *error)
{
    struct source *source = error_allocate(sizeof(struct gstreamer_source), error);
    if (!source)
        return NULL;
    *source =
        (struct source){.read = read_frame, .close = close_source, .name = "GStreamer pipeline"};
    if (!start((struct gstreamer_source *)source, params->name + strlen(GSTREAMER_PREFIX), error))
        source_close(&source);
    else if (params->shape.width || params->shape.format != PIXEL_NONE || params->rate > 0)
        log_write(params->log, LOG_NOTICE,
                  "a pipeline sets its own size, format and rate; add caps to it, as in "
                  "'! video/x-raw,width=1280,height=720'");
    return source;
}
