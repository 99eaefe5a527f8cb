/* GStreamer pipelines, as the table of the module "gstreamer". Frames keep their pixel format
 * wherever the device can convert it. Each pipeline is for one thread at a time. */
#pragma once

#include "base/module.h"
#include "base/pool.h"

struct gstreamer_pipeline;

struct gstreamer_module {
    /* `text` is as for gst-launch, with an appsink at its end or no sink. Waits for the first
     * frame, and tells its shape and the rate, which is 0 if unknown. */
    struct gstreamer_pipeline *(*open)(const char *text, struct frame_shape *shape, double *rate,
                                       struct error *error);
    /* Has a pipeline that plays something stored, such as a file, give frames as fast as they are
     * read. Returns false for one that keeps its own pace. */
    bool (*stop_pacing)(struct gstreamer_pipeline *pipeline);
    /* Lists the files that the pipeline reads. The list lasts until the pipeline is closed. */
    const char *const *(*files)(struct gstreamer_pipeline *pipeline, int *count);
    /* Waits for the next frame; NULL at the end. */
    bool (*read)(struct gstreamer_pipeline *pipeline, struct pool *pool, struct frame **frame,
                 struct error *error);
    void (*close)(struct gstreamer_pipeline *pipeline);
};

extern MODULE_TABLE const struct gstreamer_module camfilter_gstreamer;
