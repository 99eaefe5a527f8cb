#include "control/virtual_switch.h"

#include "sink/table.h"

#include <stdlib.h>

static const struct frame_shape idle_shape = {.format = PIXEL_BGRA};

struct virtual_switch {
    struct sink sink;
    pthread_rwlock_t lock; /* other threads hold it for reading while they use the camera */
    struct sink *camera;
};

static struct sink *hold_camera(struct sink *sink)
{
    struct virtual_switch *own = (struct virtual_switch *)sink;
    pthread_rwlock_rdlock(&own->lock);
    return own->camera;
}

static bool let_go(struct sink *sink, bool result)
{
    pthread_rwlock_unlock(&((struct virtual_switch *)sink)->lock);
    return result;
}

static bool write_frame(struct sink *sink, struct frame *frame, struct error *error)
{
    struct sink *camera = hold_camera(sink);
    bool fits = camera && frame && frame->shape.format == camera->shape.format &&
                frame->shape.width == camera->shape.width &&
                frame->shape.height == camera->shape.height;
    return let_go(sink, fits ? camera->write(camera, frame, error)
                             : !camera || camera->write_placeholder(camera, error));
}

static bool write_placeholder(struct sink *sink, struct error *error)
{
    return write_frame(sink, NULL, error);
}

/* A camera that cannot be watched may have readers at any time. */
static bool has_readers(struct sink *sink)
{
    struct sink *camera = hold_camera(sink);
    return let_go(sink, camera && (!camera->has_readers || camera->has_readers(camera)));
}

/* Returns the former camera, which no other thread uses any more. */
static struct sink *exchange(struct sink *sink, struct sink *camera)
{
    struct virtual_switch *own = (struct virtual_switch *)sink;
    pthread_rwlock_wrlock(&own->lock);
    struct sink *former = own->camera;
    own->camera = camera;
    pthread_rwlock_unlock(&own->lock);
    sink->shape = camera ? camera->shape : idle_shape;
    sink->camera_name = camera ? camera->camera_name : "the virtual camera";
    return former;
}

bool virtual_switch_on(struct sink *sink, const struct sink_params *params, struct error *error)
{
    struct sink *camera = sink_open(params, error);
    if (camera) {
        camera->live = true;
        exchange(sink, camera);
    }
    return camera != NULL;
}

bool virtual_switch_off(struct sink *sink, struct error *error)
{
    struct sink *camera = exchange(sink, NULL);
    return sink_close(&camera, SINK_COMPLETE, error);
}

static bool close_sink(struct sink *sink, enum sink_ending ending, struct error *error)
{
    (void)ending;
    bool closed = virtual_switch_off(sink, error);
    free(sink);
    return closed;
}

struct sink *virtual_switch_create(struct error *error)
{
    struct virtual_switch *own = error_allocate(sizeof *own, error);
    if (!own)
        return NULL;
    *own = (struct virtual_switch){.sink = {.write = write_frame,
                                            .close = close_sink,
                                            .write_placeholder = write_placeholder,
                                            .has_readers = has_readers,
                                            .is_camera = true},
                                   .lock = PTHREAD_RWLOCK_INITIALIZER};
    exchange(&own->sink, NULL);
    return &own->sink;
}

struct sink *virtual_switch_camera(const struct sink *sink)
{
    return sink->close == close_sink ? ((const struct virtual_switch *)sink)->camera : NULL;
}
