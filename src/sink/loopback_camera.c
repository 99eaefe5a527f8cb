#include "sink/loopback_camera.h"

#include "adapters/v4l2/loopback.h"
#include "base/io.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool claim(struct loopback_camera *camera, const struct sink_params *params,
                  struct frame_shape *shape, struct error *error)
{
    const struct node *node = &camera->node;
    if (strcmp(node->path, params->source_node) == 0)
        return error_fail(error, "%s is the input, so it cannot be the output; use another node",
                          node->path);
    if (!node->loopback)
        return error_fail(error, "%s (%s) is not a virtual camera; use -o virtual", node->name,
                          node->path);
    struct frame_shape granted = *shape;
    camera->descriptor = loopback_open(node, &granted, params->rate, error);
    if (camera->descriptor < 0)
        return false;
    *shape = granted;
    return true;
}

static bool find_and_claim(struct loopback_camera *camera, const struct sink_params *params,
                           struct frame_shape *shape, struct error *error)
{
    bool any = strcmp(params->name, "virtual") == 0, has_driver = false;
    int wish = any ? -1 : node_number_at(params->name);
    if (wish >= 0 && node_read(&camera->node, wish))
        return claim(camera, params, shape, error);
    for (camera->node.number = -1; node_next(&camera->node);) {
        has_driver |= camera->node.loopback;
        if (any && camera->node.loopback && claim(camera, params, shape, error))
            return true;
    }
    /* The survey says how to install or load the driver. */
    if (!has_driver && loopback_survey(&camera->node, error) >= LOOPBACK_NOT_LOADED)
        return false;
    /* With `any`, the error says why the last one was refused. */
    return !any && error_fail(error, "there is no node %s; use -o virtual", params->name);
}

bool loopback_camera_open(struct loopback_camera *camera, const struct sink_params *params,
                          struct frame_shape *shape, struct error *error)
{
    *camera = (struct loopback_camera){.lock = PTHREAD_MUTEX_INITIALIZER};
    camera->open = find_and_claim(camera, params, shape, error);
    if (!camera->open)
        return false;
    struct error reason;
    camera->watched = node_readers_open(&camera->readers, camera->node.path, &reason);
    if (!camera->watched)
        log_write(params->log, LOG_DETAIL, "%s", reason.text);
    return true;
}

void loopback_camera_close(struct loopback_camera *camera)
{
    if (camera->watched)
        node_readers_close(&camera->readers);
    if (camera->open)
        close(camera->descriptor);
    camera->open = camera->watched = false;
}

void loopback_camera_warn(const struct loopback_camera *camera, const struct log *log)
{
    if (!loopback_is_exclusive(camera->descriptor))
        log_write(log, LOG_NOTICE,
                  "some browsers will not list it; for them, unload the driver and run "
                  "`" LOOPBACK_MODPROBE "`");
}

bool loopback_camera_write(struct loopback_camera *camera, const uint8_t *data, size_t bytes,
                           struct error *error)
{
    /* A reader's coming and going is timed from when it is noticed, so this looks at each frame. */
    loopback_camera_has_readers(camera);
    return io_write_all(camera->descriptor, data, bytes) ||
           error_fail(error, "cannot write to %s: %s; reload v4l2loopback", camera->node.path,
                      strerror(errno));
}

bool loopback_camera_has_readers(struct loopback_camera *camera)
{
    if (!camera->watched)
        return false;
    pthread_mutex_lock(&camera->lock);
    bool present = node_readers_exist(&camera->readers);
    pthread_mutex_unlock(&camera->lock);
    return present;
}
