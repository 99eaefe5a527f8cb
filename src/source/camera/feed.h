/* A camera's frames, from OpenCV's capture. */
#pragma once

#include "base/pool.h"
#include "opencv/opencv.h"
#include "source/source.h"

struct feed {
    const struct opencv_module *opencv;
    struct opencv_capture *capture; /* NULL while it is closed */

    bool raw; /* frames are the driver's bytes, or else OpenCV's BGR */
    struct frame_shape shape;
    size_t largest; /* the bytes of a compressed frame, at most */
};

/* Sets `opencv`. That takes a quarter of a second the first time, so other checks go first. */
bool feed_load(struct feed *feed, struct error *error);

/* SOURCE_END, with `error` untouched, where OpenCV gives no frame. */
enum source_result feed_read(struct feed *feed, struct pool *pool, struct frame **frame,
                             struct error *error);

/* Accepts a closed one. */
void feed_close(struct feed *feed);
