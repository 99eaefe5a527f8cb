/* OpenCV's camera capture, as the table of the module "opencv". This is C, and no
 * exception gets through it. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "base/module.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* This wraps a cv::VideoCapture. One thread at a time. */
struct opencv_capture;

struct opencv_camera_mode {
    uint32_t fourcc;
    int width, height;
    double rate;  /* 0 leaves it to the driver */
    bool convert; /* to BGR; or else frames are the driver's bytes */
};

/* Rows follow each other without padding. A driver's bytes come in no particular shape. */
struct opencv_picture {
    const uint8_t *data;
    size_t bytes;
    int channels;
};

struct opencv_module {
    /* Gives NULL on failure, for which OpenCV gives no reason. The camera may be in another mode
     * than the one that was asked for. */
    struct opencv_capture *(*capture_open_camera)(const char *path,
                                                  const struct opencv_camera_mode *mode);
    void (*capture_close)(struct opencv_capture *capture);

    /* Waits for the next frame. */
    bool (*capture_grab)(struct opencv_capture *capture);
    /* Puts that frame into `memory` if it fits, or else where it stays until the next call. */
    bool (*capture_retrieve)(struct opencv_capture *capture, uint8_t *memory, size_t capacity,
                             struct opencv_picture *picture);

    /* Gives the frame's time stamp in seconds, or 0 if that is unknown. */
    double (*capture_time)(struct opencv_capture *capture);
};

extern MODULE_TABLE const struct opencv_module camfilter_opencv;

#ifdef __cplusplus
}
#endif
