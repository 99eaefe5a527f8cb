/* A virtual camera: a v4l2loopback node, which browsers and calls take for a webcam. */
#include "base/io.h"
#include "base/numbers.h"
#include "sink/placeholder.h"
#include "sink/sink.h"
#include "v4l2/loopback.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MODPROBE "sudo modprobe v4l2loopback exclusive_caps=1 video_nr=10 card_label=camfilter"

struct virtual_camera {
    struct sink sink;
    struct node node;
    int descriptor;
    uint8_t *placeholder;
};

/* The frame's true size, where the driver's own is rounded up to a page. */
static bool put(struct virtual_camera *camera, const uint8_t *data, struct error *error)
{
    return io_write_all(camera->descriptor, data, frame_shape_bytes(camera->sink.shape)) ||
           error_fail(error, "cannot write to %s: %s; reload v4l2loopback", camera->node.path,
                      strerror(errno));
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    return put((struct virtual_camera *)sink, frame->data, error);
}

static bool write_placeholder(struct sink *sink, struct error *error)
{
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    return put(camera, camera->placeholder, error);
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    (void)ending;
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    /* Readers go on showing the last frame, which should not be the user's face. */
    bool written = !camera->placeholder || write_placeholder(sink, error);
    if (camera->descriptor >= 0)
        close(camera->descriptor);
    free(camera->placeholder);
    free(camera);
    return written;
}

static bool claim(struct virtual_camera *camera, const struct sink_params *params,
                  struct error *error)
{
    const struct node *node = &camera->node;
    if (strcmp(node->path, params->source_node) == 0)
        return error_fail(error, "%s is the input, so it cannot be the output; use another node",
                          node->path);
    if (!node->loopback)
        return error_fail(error, "%s (%s) is not a virtual camera; use -o virtual", node->name,
                          node->path);
    /* Browsers want an even width. */
    struct frame_shape source = params->source;
    camera->sink.shape =
        (struct frame_shape){.width = source.width ? round_up(source.width, 2) : FRAME_USUAL_WIDTH,
                             .height = source.width ? source.height : FRAME_USUAL_HEIGHT};
    camera->descriptor = loopback_open(node, &camera->sink.shape, params->rate, error);
    return camera->descriptor >= 0;
}

static bool find_and_claim(struct virtual_camera *camera, const struct sink_params *params,
                           struct error *error)
{
    bool any = strcmp(params->name, "virtual") == 0, has_driver = false;
    int wish = any ? -1 : node_number_at(params->name);
    if (wish >= 0 && node_read(&camera->node, wish))
        return claim(camera, params, error);
    for (camera->node.number = -1; node_next(&camera->node);) {
        has_driver |= camera->node.loopback;
        if (any && camera->node.loopback && claim(camera, params, error))
            return true;
    }
    if (!has_driver)
        return error_fail(error,
                          "there is no virtual camera; install and load its driver: `sudo apt "
                          "install v4l2loopback-dkms linux-headers-$(uname -r)`, then "
                          "`" MODPROBE "`");
    /* With `any`, the error says why the last one was refused. */
    return !any && error_fail(error, "there is no node %s; use -o virtual", params->name);
}

bool virtual_is_meant(const char *name)
{
    return strcmp(name, "virtual") == 0 || node_is_path(name);
}

struct sink *virtual_open(const struct sink_params *params, struct error *error)
{
    struct virtual_camera *camera = error_allocate(sizeof *camera, error);
    if (!camera)
        return NULL;
    struct sink *sink = &camera->sink;
    *sink = (struct sink){.write = write_frame,
                          .close = close_sink,
                          .write_placeholder = write_placeholder,
                          .is_camera = true,
                          .node = camera->node.path};
    camera->descriptor = -1;
    if (!find_and_claim(camera, params, error) ||
        !(camera->placeholder = placeholder_draw(sink->shape, error)) ||
        !write_placeholder(sink, error)) {
        sink_close(&sink, SINK_ABANDONED, &(struct error){0});
        return NULL;
    }
    log_write(params->log, LOG_NOTICE, "virtual camera %s (%s): %dx%d %s", camera->node.name,
              camera->node.path, sink->shape.width, sink->shape.height,
              pixel_format_name(sink->shape.format));
    if (!loopback_is_exclusive(camera->descriptor))
        log_write(params->log, LOG_NOTICE,
                  "some browsers will not list it; for them, unload the driver and run `" MODPROBE
                  "`");
    return sink;
}
