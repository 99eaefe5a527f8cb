/* A camera's frames. OpenCV reads an ordinary camera. The others, whose frames it would shear or
 * cannot read at all, come straight from the driver's buffers. */
#pragma once

#include "adapters/libav/libav.h"
#include "adapters/opencv/opencv.h"
#include "adapters/v4l2/buffers.h"
#include "adapters/v4l2/node.h"
#include "base/pool.h"
#include "source/source.h"

enum { GRABBER_TIMEOUT_SECONDS = 10 };

/* Starts as zeros. */
struct grabber {
    /* Both functions are NULL while the grabber is closed. */
    enum source_result (*read)(struct grabber *grabber, struct pool *pool, struct frame **frame,
                               struct error *error);
    void (*close)(struct grabber *grabber);
    struct mode_setting set;
    bool flowing; /* a frame has arrived since it was opened */

    /* These are for reading through OpenCV. */
    const struct opencv_module *opencv;
    struct opencv_capture *capture;
    int descriptor; /* OpenCV's own */

    /* These are for reading the driver's buffers. */
    struct buffers buffers;
    const struct libav_module *libav;
    struct h264_decoder *decoder;
    uint32_t sequence; /* of the last buffer, as is `time` */
    double time;
};

/* Loads the OpenCV module. That takes a quarter of a second the first time, so other checks go
 * first. */
bool grabber_load_opencv(struct grabber *grabber, struct error *error);
/* Tells whether OpenCV reads frames of that mode without distorting them. */
bool grabber_suits_opencv(const struct mode_setting *set);
/* Opens the camera in the mode of `set`. OpenCV gives no reason for a failure. */
bool grabber_open_opencv(struct grabber *grabber, const struct node *node,
                         const struct mode_setting *set);

bool grabber_suits_driver(const struct mode_setting *set);
/* The mode has been set through `descriptor`, which the caller may then close. */
bool grabber_open_driver(struct grabber *grabber, const struct node *node, int descriptor,
                         const struct mode_setting *set, struct error *error);

/* Gives the shape in which frames of that mode are delivered. */
struct frame_shape grabber_shape(const struct mode *mode);

/* Returns SOURCE_END, and leaves `error` untouched, if no frame comes. */
enum source_result grabber_read(struct grabber *grabber, struct pool *pool, struct frame **frame,
                                struct error *error);

/* Also accepts a grabber that is closed already. */
void grabber_close(struct grabber *grabber);
