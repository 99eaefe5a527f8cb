/* A GStreamer pipeline, through OpenCV. */
#include "source/camera/feed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pipeline {
    struct source source;
    struct feed feed;
};

static enum source_result read_frame(struct source *source, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    return feed_read(&((struct pipeline *)source)->feed, pool, frame, error);
}

static void close_source(struct source *source)
{
    feed_close(&((struct pipeline *)source)->feed);
    free(source);
}

/* OpenCV hands on whatever reaches the appsink without saying what it is, so that has to be BGR. */
static char *complete(const char *text, struct error *error)
{
    size_t length = strlen(text);
    const char *sink = "appsink";
    for (const char *link = text; (link = strchr(link, '!')); link++) {
        const char *element = link + 1 + strspn(link + 1, " \t\n");
        if (strncmp(element, "appsink", strlen("appsink")) == 0) {
            length = (size_t)(link - text);
            sink = element;
        }
    }
    char *whole;
    if (asprintf(&whole, "%.*s ! videoconvert ! video/x-raw,format=BGR ! %s", (int)length, text,
                 sink) >= 0)
        return whole;
    (void)error_memory(error);
    return NULL;
}

static bool start(struct pipeline *pipeline, const char *text, struct error *error)
{
    struct feed *feed = &pipeline->feed;
    char *whole = feed_load(feed, "GStreamer pipelines", error) ? complete(text, error) : NULL;
    if (!whole)
        return false;
    feed->capture = feed->opencv->capture_open_pipeline(whole, error);
    free(whole);
    if (!feed->capture)
        return false;
    struct opencv_camera_mode mode = feed->opencv->capture_mode(feed->capture);
    feed->shape =
        (struct frame_shape){.format = PIXEL_BGR, .width = mode.width, .height = mode.height};
    pipeline->source.shape = feed->shape;
    if (mode.rate > 0)
        pipeline->source.rate = mode.rate;
    return true;
}

struct source *pipeline_open(const struct source_params *params, struct error *error)
{
    struct pipeline *pipeline = error_allocate(sizeof *pipeline, error);
    if (!pipeline)
        return NULL;
    struct source *source = &pipeline->source;
    *source = (struct source){.read = read_frame,
                              .close = close_source,
                              .name = "GStreamer pipeline",
                              .rate = SOURCE_DEFAULT_RATE,
                              .real_time = true};
    if (!start(pipeline, params->name + strlen(PIPELINE_PREFIX), error))
        source_close(&source);
    else if (params->shape.width || params->shape.format != PIXEL_NONE || params->rate > 0)
        log_write(params->log, LOG_NOTICE,
                  "a pipeline sets its own size, format and rate; add caps to it, as in "
                  "'! video/x-raw,width=1280,height=720'");
    return source;
}
