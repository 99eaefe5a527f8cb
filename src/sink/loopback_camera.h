/* The v4l2loopback half of a virtual camera: finding a node, writing to it, and its readers. */
#pragma once

#include "adapters/v4l2/node.h"
#include "adapters/v4l2/node_readers.h"
#include "sink/sink.h"

#include <pthread.h>

/* Starts as zeros, and is closed then. */
struct loopback_camera {
    bool open;
    struct node node;
    int descriptor;
    bool watched; /* `readers` is open */
    pthread_mutex_t lock;
    struct node_readers readers; /* guarded by `lock` */
};

/* Claims the node that `params` names, or for "virtual" the first free one. It asks for `shape`,
 * and sets that to what it gets. */
bool loopback_camera_open(struct loopback_camera *camera, const struct sink_params *params,
                          struct frame_shape *shape, struct error *error);
void loopback_camera_close(struct loopback_camera *camera);

/* Says which programs will not list the node, if any. */
void loopback_camera_warn(const struct loopback_camera *camera, const struct log *log);

bool loopback_camera_write(struct loopback_camera *camera, const uint8_t *data, size_t bytes,
                           struct error *error);

/* Any thread may call this. */
bool loopback_camera_has_readers(struct loopback_camera *camera);
