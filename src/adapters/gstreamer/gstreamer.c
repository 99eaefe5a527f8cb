#include "adapters/gstreamer/gstreamer.h"

#include "adapters/gstreamer/samples.h"
#include "base/clock.h"

#include <gst/app/gstappsink.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double start_seconds = 30;

struct gstreamer_pipeline {
    GstElement *whole;
    GstAppSink *sink;
    GstSample *sample; /* pulled, and not handed on yet */
    GPtrArray *files;
};

/* Appends a converter, which passes on frames that need no change, and an appsink. If the user's
 * text ends in an appsink, its settings are kept. */
static char *complete(const char *text)
{
    size_t length = strlen(text);
    const char *settings = "";
    for (const char *link = text; (link = strchr(link, '!')); link++) {
        const char *element = link + 1 + strspn(link + 1, " \t\n");
        if (g_str_has_prefix(element, "appsink")) {
            length = (size_t)(link - text);
            settings = element + strlen("appsink");
        }
    }
    return g_strdup_printf("%.*s ! videoconvert ! appsink%s", (int)length, text, settings);
}

static GstAppSink *find_sink(GstElement *whole)
{
    GstIterator *sinks = gst_bin_iterate_all_by_element_factory_name(GST_BIN(whole), "appsink");
    GValue found = G_VALUE_INIT;
    GstAppSink *sink =
        gst_iterator_next(sinks, &found) == GST_ITERATOR_OK ? g_value_get_object(&found) : NULL;
    g_value_unset(&found);
    gst_iterator_free(sinks);
    return sink;
}

static bool build(struct gstreamer_pipeline *pipeline, const char *text, struct error *error)
{
    GError *problem = NULL;
    char *whole = complete(text);
    if (gst_init_check(NULL, NULL, &problem))
        pipeline->whole = gst_parse_launch_full(whole, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &problem);
    g_free(whole);
    if (pipeline->whole && GST_IS_BIN(pipeline->whole))
        pipeline->sink = find_sink(pipeline->whole);
    if (!pipeline->sink)
        error_set(error, EXIT_FAILED,
                  "GStreamer cannot build the pipeline: %s; correct it, or install its plugins",
                  problem ? problem->message : "it has no appsink");
    g_clear_error(&problem);
    return pipeline->sink != NULL;
}

/* Fails if an element has posted an error, and discards other messages. In the error's text, `what`
 * follows "the GStreamer pipeline". */
static bool check_bus(const struct gstreamer_pipeline *pipeline, const char *what,
                      struct error *error)
{
    GstMessage *message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline->whole), GST_MESSAGE_ERROR);
    if (!message)
        return true;
    GError *problem;
    gst_message_parse_error(message, &problem, NULL);
    error_set(error, EXIT_FAILED, "the GStreamer pipeline %s (%s: %s); set GST_DEBUG=2 for more",
              what, GST_MESSAGE_SRC_NAME(message), problem->message);
    g_error_free(problem);
    gst_message_unref(message);
    return false;
}

/* Leaves the sample NULL at the end or the deadline. A failing element does not wake the sink. */
static bool pull(struct gstreamer_pipeline *pipeline, double deadline, const char *what,
                 struct error *error)
{
    while (!pipeline->sample && clock_now() < deadline) {
        bool ended = gst_app_sink_is_eos(pipeline->sink);
        if (!check_bus(pipeline, what, error))
            return false;
        if (ended)
            break;
        pipeline->sample = gst_app_sink_try_pull_sample(pipeline->sink, GST_SECOND / 4);
    }
    return true;
}

static bool start(struct gstreamer_pipeline *pipeline, struct error *error)
{
    GstCaps *caps = samples_wanted_caps();
    gst_app_sink_set_caps(pipeline->sink, caps);
    gst_caps_unref(caps);
    gst_app_sink_set_max_buffers(pipeline->sink, 1);
    gst_element_set_state(pipeline->whole, GST_STATE_PLAYING);
    return pull(pipeline, clock_now() + start_seconds, "does not start", error) &&
           (pipeline->sample ||
            error_fail(error, "the GStreamer pipeline gives no frame; try it with gst-launch-1.0"));
}

static void close_pipeline(struct gstreamer_pipeline *pipeline)
{
    g_clear_pointer(&pipeline->sample, gst_sample_unref);
    if (pipeline->whole) {
        gst_element_set_state(pipeline->whole, GST_STATE_NULL);
        gst_object_unref(pipeline->whole);
    }
    g_clear_pointer(&pipeline->files, g_ptr_array_unref);
    free(pipeline);
}

static struct gstreamer_pipeline *open_pipeline(const char *text, struct frame_shape *shape,
                                                double *rate, struct error *error)
{
    struct gstreamer_pipeline *pipeline = error_allocate(sizeof *pipeline, error);
    if (!pipeline || (build(pipeline, text, error) && start(pipeline, error) &&
                      samples_describe(pipeline->sample, shape, rate, error)))
        return pipeline;
    close_pipeline(pipeline);
    return NULL;
}

static bool stop_pacing(struct gstreamer_pipeline *pipeline)
{
    GstQuery *query = gst_query_new_latency();
    gboolean live = true;
    if (gst_pad_peer_query(GST_BASE_SINK_PAD(pipeline->sink), query))
        gst_query_parse_latency(query, &live, NULL, NULL);
    gst_query_unref(query);
    gint64 duration = 0;
    if (live || !gst_element_query_duration(pipeline->whole, GST_FORMAT_TIME, &duration) ||
        duration <= 0)
        return false;
    g_object_set(pipeline->sink, "sync", FALSE, NULL);
    return true;
}

static void add_file(const GValue *element, gpointer files)
{
    GstURIHandler *handler = g_value_get_object(element);
    const char *const *protocols = gst_uri_handler_get_protocols(handler);
    if (!protocols || !g_strv_contains(protocols, "file"))
        return;
    char *uri = gst_uri_handler_get_uri(handler);
    char *file = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    if (file)
        g_ptr_array_add(files, file);
    g_free(uri);
}

static const char *const *list_files(struct gstreamer_pipeline *pipeline, int *count)
{
    if (!pipeline->files) {
        pipeline->files = g_ptr_array_new_with_free_func(g_free);
        GstIterator *handlers =
            gst_bin_iterate_all_by_interface(GST_BIN(pipeline->whole), GST_TYPE_URI_HANDLER);
        while (gst_iterator_foreach(handlers, add_file, pipeline->files) == GST_ITERATOR_RESYNC)
            gst_iterator_resync(handlers);
        gst_iterator_free(handlers);
    }
    *count = (int)pipeline->files->len;
    return (const char *const *)pipeline->files->pdata;
}

static bool read_frame(struct gstreamer_pipeline *pipeline, struct pool *pool, struct frame **frame,
                       struct error *error)
{
    *frame = NULL;
    if (!pull(pipeline, INFINITY, "has failed", error))
        return false;
    if (!pipeline->sample)
        return true;
    double start = clock_now();
    *frame = samples_import(pipeline->sample, pool, error);
    g_clear_pointer(&pipeline->sample, gst_sample_unref);
    if (!*frame)
        return false;
    (*frame)->captured = start;
    (*frame)->decode_ms = clock_ms_since(start);
    return true;
}

const struct gstreamer_module camfilter_gstreamer = {.open = open_pipeline,
                                                     .stop_pacing = stop_pacing,
                                                     .files = list_files,
                                                     .read = read_frame,
                                                     .close = close_pipeline};
