/* A virtual camera, which browsers and calls take for a webcam: a v4l2loopback node, a PipeWire
 * camera, or both, which then get the same packed frame. */
#include "adapters/pipewire/cameras.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "base/text.h"
#include "sink/kinds.h"
#include "sink/loopback_camera.h"
#include "sink/placeholder.h"
#include "sink/virtual_readers.h"

#include <stdlib.h>
#include <string.h>

/* A program that leaves for less than this, as when it starts a call, still counts as a reader. */
static const double absence_seconds = 1.5;

/* A PipeWire camera vanishes as it closes, so its readers are given time for the last frame. */
enum { FAREWELL_FRAMES = 4 };
static const double farewell_gap_seconds = 0.04;

struct virtual_camera {
    struct sink sink;
    struct loopback_camera loopback;
    const struct pipewire_module *pipewire;
    struct pipewire_publisher *publisher; /* NULL without a PipeWire camera */
    char published_name[PIPEWIRE_NAME];
    char name[2 * PIPEWIRE_NAME];
    uint8_t *placeholder;
};

static bool put(struct virtual_camera *camera, const uint8_t *data, double captured,
                struct error *error)
{
    if (camera->publisher)
        camera->pipewire->publish(camera->publisher, data, captured);
    /* This is the frame's true size, where the driver's own is rounded up to a page. */
    size_t bytes = frame_shape_bytes(camera->sink.shape);
    return !camera->loopback.open || loopback_camera_write(&camera->loopback, data, bytes, error);
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    return put((struct virtual_camera *)sink, frame->data, frame->captured, error);
}

static bool write_placeholder(struct sink *sink, struct error *error)
{
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    return put(camera, camera->placeholder, clock_now(), error);
}

static bool has_readers(struct sink *sink)
{
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    return loopback_camera_has_readers(&camera->loopback) ||
           (camera->publisher && camera->pipewire->has_readers(camera->publisher, absence_seconds));
}

static void close_pipewire(struct virtual_camera *camera)
{
    const struct pipewire_module *pipewire = camera->pipewire;
    for (int i = 0;
         camera->placeholder && i < FAREWELL_FRAMES && pipewire->has_readers(camera->publisher, 0);
         i++) {
        clock_sleep_until(clock_now() + farewell_gap_seconds);
        pipewire->publish(camera->publisher, camera->placeholder, clock_now());
    }
    pipewire->publisher_close(camera->publisher);
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    (void)ending;
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    /* Readers go on showing the last frame, which should not be the user's face. */
    bool written = !camera->placeholder || write_placeholder(sink, error);
    loopback_camera_close(&camera->loopback);
    if (camera->publisher)
        close_pipewire(camera);
    free(camera->placeholder);
    free(camera);
    return written;
}

static bool open_pipewire(struct virtual_camera *camera, const struct sink_params *params,
                          struct error *error)
{
    camera->pipewire = module_load("pipewire", "PipeWire cameras", error);
    if (camera->pipewire)
        camera->publisher = camera->pipewire->publisher_open(
            camera->sink.shape, params->rate, params->log, camera->published_name, error);
    return camera->publisher != NULL;
}

/* The loopback node goes first, since a reader that holds it decides the size for both. A kind that
 * was tried and failed leaves its reason. */
static bool open_kinds(struct virtual_camera *camera, const struct sink_params *params,
                       struct error *no_loopback, struct error *no_pipewire, struct error *error)
{
    struct frame_shape *shape = &camera->sink.shape;
    if (strcmp(params->name, "pipewire") == 0)
        return open_pipewire(camera, params, error);
    if (strcmp(params->name, "virtual") != 0)
        return loopback_camera_open(&camera->loopback, params, shape, error);
    bool loopback = loopback_camera_open(&camera->loopback, params, shape, no_loopback);
    bool pipewire = open_pipewire(camera, params, no_pipewire);
    return loopback || pipewire ||
           error_fail(error, "there is no virtual camera: %.1000s. For the other kind: %.900s",
                      no_loopback->text, no_pipewire->text);
}

static void announce_kind(struct virtual_camera *camera, const char *name, const char *place,
                          const char *readers, const struct log *log)
{
    struct frame_shape shape = camera->sink.shape;
    log_write(log, LOG_NOTICE, "virtual camera %s (%s): %dx%d %s, for %s", name, place, shape.width,
              shape.height, pixel_format_name(shape.format), readers);
}

static void announce(struct virtual_camera *camera, const struct error *no_loopback,
                     const struct error *no_pipewire, const struct log *log)
{
    const struct node *node = &camera->loopback.node;
    if (camera->loopback.open) {
        announce_kind(camera, node->name, node->path, LOOPBACK_READERS, log);
        loopback_camera_warn(&camera->loopback, log);
        text_append(camera->name, sizeof camera->name, "%s", node->path);
    } else if (*no_loopback->text) {
        log_write(log, LOG_NOTICE, LOOPBACK_MISSED "%s", no_loopback->text);
    }
    if (camera->publisher) {
        announce_kind(camera, camera->published_name, "PipeWire", PIPEWIRE_READERS, log);
        text_append(camera->name, sizeof camera->name, "%sthe PipeWire camera %s",
                    camera->loopback.open ? " or " : "", camera->published_name);
    } else if (*no_pipewire->text) {
        log_write(log, LOG_NOTICE, PIPEWIRE_MISSED "%s", no_pipewire->text);
    }
}

bool virtual_is_meant(const char *name)
{
    return strcmp(name, "virtual") == 0 || strcmp(name, "pipewire") == 0 || node_is_path(name);
}

struct sink *virtual_open(const struct sink_params *params, struct error *error)
{
    struct virtual_camera *camera = error_allocate(sizeof *camera, error);
    if (!camera)
        return NULL;
    /* Browsers want an even width. */
    struct frame_shape source = params->source;
    struct sink *sink = &camera->sink;
    *sink = (struct sink){
        .write = write_frame,
        .close = close_sink,
        .write_placeholder = write_placeholder,
        .is_camera = true,
        .camera_name = camera->name,
        .shape = {.format = PIXEL_YUYV,
                  .width = source.width ? round_up(source.width, 2) : FRAME_USUAL_WIDTH,
                  .height = source.width ? source.height : FRAME_USUAL_HEIGHT,
                  .matrix = MATRIX_601,
                  .range = RANGE_LIMITED}};
    struct error no_loopback = {0}, no_pipewire = {0};
    if (!open_kinds(camera, params, &no_loopback, &no_pipewire, error) ||
        !(camera->placeholder = placeholder_draw(sink->shape, error)) ||
        !write_placeholder(sink, error)) {
        sink_close(&sink, SINK_ABANDONED, &(struct error){0});
        return NULL;
    }
    if (!camera->loopback.open || camera->loopback.watched)
        sink->has_readers = has_readers;
    announce(camera, &no_loopback, &no_pipewire, params->log);
    return sink;
}
