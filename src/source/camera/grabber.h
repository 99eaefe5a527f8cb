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
    /* Both are NULL while it is closed. */
    enum source_result (*read)(struct grabber *grabber, struct pool *pool, struct frame **frame,
                               struct error *error);
    void (*close)(struct grabber *grabber);
    struct mode_setting set;
    bool flowing; /* a frame has arrived since it was opened */

    /* Through OpenCV. */
    const struct opencv_module *opencv;
    struct opencv_capture *capture;
    int descriptor; /* OpenCV's own */

    /* From the driver. */
    struct buffers buffers;
    const struct libav_module *libav;
    struct h264_decoder *decoder;
    uint32_t sequence; /* these two are the last buffer's */
    double time;
};

/* Sets `opencv`. That takes a quarter of a second the first time, so other checks go first. */
bool grabber_load_opencv(struct grabber *grabber, struct error *error);
/* Whether OpenCV gives frames of that mode as they are meant. */
bool grabber_suits_opencv(const struct mode_setting *set);
/* Opens it in the mode of `set`. OpenCV tells nothing of a failure. */
bool grabber_open_opencv(struct grabber *grabber, const struct node *node,
                         const struct mode_setting *set);

bool grabber_suits_driver(const struct mode_setting *set);
/* The mode has been set through `descriptor`, which the caller may then close. */
bool grabber_open_driver(struct grabber *grabber, const struct node *node, int descriptor,
                         const struct mode_setting *set, struct error *error);

/* The shape in which frames of that mode are given. */
struct frame_shape grabber_shape(const struct mode *mode);

/* SOURCE_END, with `error` untouched, where no frame comes. */
enum source_result grabber_read(struct grabber *grabber, struct pool *pool, struct frame **frame,
                                struct error *error);

/* Accepts a closed one. */
void grabber_close(struct grabber *grabber);
