#include "v4l2/loopback.h"

#include "base/clock.h"
#include "v4l2/mode.h"

#include <errno.h>
#include <linux/videodev2.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* A writer that is silent for longer goes unnoticed on a node without exclusive_caps. */
static const double listening_seconds = 0.5;

static double sum_of_time_stamps(int descriptor)
{
    double sum = 0;
    for (__u32 i = 0; i < VIDEO_MAX_FRAME; i++) {
        struct v4l2_buffer buffer = {
            .index = i, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
        if (node_ask(descriptor, VIDIOC_QUERYBUF, &buffer))
            sum += (double)buffer.timestamp.tv_sec + (double)buffer.timestamp.tv_usec * 1e-6;
    }
    return sum;
}

/* The driver lets any number of writers in. With exclusive_caps it at least shows the first. */
static bool has_writer(int descriptor, __u32 abilities)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 || !(abilities & V4L2_CAP_VIDEO_OUTPUT))
        return true;
    if (mode_settle(descriptor, 0).frame_bytes == 0)
        return false;
    double before = sum_of_time_stamps(descriptor);
    clock_sleep_until(clock_now() + listening_seconds);
    return sum_of_time_stamps(descriptor) != before;
}

static bool claim(const struct node *node, int descriptor, struct error *error)
{
    __u32 abilities = node_abilities(descriptor);
    if (!(abilities & (V4L2_CAP_VIDEO_OUTPUT | V4L2_CAP_VIDEO_CAPTURE)))
        return error_fail(error,
                          "%s takes no writer since its last one ended untidily; reload the "
                          "driver: sudo modprobe -r v4l2loopback && sudo modprobe v4l2loopback "
                          "exclusive_caps=1",
                          node->path);
    if (has_writer(descriptor, abilities))
        return error_fail(error,
                          "%s is already being written, by %s; stop that, or use another node",
                          node->path, node_find_holders(node->path).text);
    return true;
}

static bool start(const struct node *node, int descriptor, struct frame_shape *shape, double rate,
                  struct error *error)
{
    int type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
    struct v4l2_format format = {
        .type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
        .fmt.pix = {.width = (__u32)shape->width,
                    .height = (__u32)shape->height,
                    .pixelformat = V4L2_PIX_FMT_YUYV,
                    .field = V4L2_FIELD_NONE,
                    .colorspace = V4L2_COLORSPACE_SRGB},
    };
    struct v4l2_streamparm pace = {.type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
                                   .parm.output.timeperframe = {1000, (__u32)lround(rate * 1e3)}};
    /* Without STREAMON, the node would refuse every later writer. */
    if (!node_ask(descriptor, VIDIOC_S_FMT, &format) ||
        !node_ask(descriptor, VIDIOC_STREAMON, &type))
        return error_fail(error, "cannot write %dx%d frames to %s: %s; close what has it open",
                          shape->width, shape->height, node->path, strerror(errno));
    node_ask(descriptor, VIDIOC_S_PARM, &pace);
    *shape = mode_shape_of(&format.fmt.pix);
    if (shape->format == PIXEL_NONE || shape->format == PIXEL_MJPEG)
        return error_fail(error,
                          "%s is kept in a format that camfilter cannot write, by %s; close that "
                          "and start again",
                          node->path, node_find_holders(node->path).text);
    return true;
}

int loopback_open(const struct node *node, struct frame_shape *shape, double rate,
                  struct error *error)
{
    int descriptor = node_open(node, error);
    if (descriptor < 0 ||
        (claim(node, descriptor, error) && start(node, descriptor, shape, rate, error)))
        return descriptor;
    close(descriptor);
    return -1;
}

bool loopback_is_exclusive(int descriptor)
{
    return !(node_abilities(descriptor) & V4L2_CAP_VIDEO_OUTPUT);
}
