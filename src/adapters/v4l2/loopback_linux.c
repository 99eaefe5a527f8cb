/* Up to 0.13 the driver lets any number of writers in. From 0.14 on it admits one writer and one
 * reader, and starts the stream with the first write(). */
#include "adapters/v4l2/loopback.h"

#include "adapters/v4l2/mode.h"
#include "base/clock.h"

#include <errno.h>
#include <linux/videodev2.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { SUSTAIN_FRAMERATE = (V4L2_CID_USER_BASE | 0xf000) + 1 }; /* a control of the driver's own */
enum { BOTH_WAYS = V4L2_CAP_VIDEO_OUTPUT | V4L2_CAP_VIDEO_CAPTURE };

/* A writer that is silent for longer goes unnoticed on an old driver without exclusive_caps. */
static const double listening_seconds = 0.5;

static bool query(int descriptor, __u32 index, struct v4l2_buffer *buffer)
{
    *buffer = (struct v4l2_buffer){
        .index = index, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    return node_ioctl(descriptor, VIDIOC_QUERYBUF, buffer);
}

/* An old driver shows its buffers to a descriptor that has not requested them. */
static bool is_old_driver(int descriptor)
{
    return query(descriptor, 0, &(struct v4l2_buffer){0});
}

static double sum_of_time_stamps(int descriptor)
{
    double sum = 0;
    struct v4l2_buffer buffer;
    for (__u32 i = 0; i < VIDEO_MAX_FRAME && query(descriptor, i, &buffer); i++)
        sum += (double)buffer.timestamp.tv_sec + (double)buffer.timestamp.tv_usec * 1e-6;
    return sum;
}

/* It asks through a descriptor of its own, since one that has requested buffers may not write(). */
static bool is_output_claimed(const struct node *node)
{
    struct v4l2_requestbuffers none = {.type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
                                       .memory = V4L2_MEMORY_MMAP};
    int descriptor = node_open(node, &(struct error){0});
    if (descriptor < 0)
        return false;
    bool claimed = !node_ioctl(descriptor, VIDIOC_REQBUFS, &none) && errno == EBUSY;
    close(descriptor);
    return claimed;
}

static bool has_writer(const struct node *node, int descriptor)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0)
        return true;
    if (!is_old_driver(descriptor))
        return is_output_claimed(node);
    if (!(node_abilities(descriptor) & V4L2_CAP_VIDEO_OUTPUT))
        return true;
    if (mode_settle(descriptor, 0).frame_bytes == 0)
        return false;
    double before = sum_of_time_stamps(descriptor);
    clock_sleep_until(clock_now() + listening_seconds);
    return sum_of_time_stamps(descriptor) != before;
}

static bool claim(const struct node *node, int descriptor, struct error *error)
{
    if (!(node_abilities(descriptor) & BOTH_WAYS))
        return error_fail(error,
                          "%s takes no writer since its last one ended untidily; reload the "
                          "driver: " LOOPBACK_RELOAD,
                          node->path);
    if (has_writer(node, descriptor))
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
    /* Without STREAMON, an old driver would refuse every later writer. */
    if (!node_ioctl(descriptor, VIDIOC_S_FMT, &format) ||
        (is_old_driver(descriptor) && !node_ioctl(descriptor, VIDIOC_STREAMON, &type)))
        return error_fail(error, "cannot write %dx%d frames to %s: %s; close what has it open",
                          shape->width, shape->height, node->path, strerror(errno));
    node_ioctl(descriptor, VIDIOC_S_PARM, &pace);
    /* Chromium gives a camera up for good after ten seconds without frames. With this the driver
     * repeats the last one, also while no writer runs. */
    node_ioctl(descriptor, VIDIOC_S_CTRL, &(struct v4l2_control){SUSTAIN_FRAMERATE, 1});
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
    return (node_abilities(descriptor) & BOTH_WAYS) != BOTH_WAYS;
}

static bool is_installed(void)
{
    struct utsname system;
    char path[sizeof system.release + 32], line[1024];
    uname(&system);
    snprintf(path, sizeof path, "/lib/modules/%s/modules.dep", system.release);
    FILE *modules = fopen(path, "re");
    bool found = false;
    while (modules && !found && fgets(line, sizeof line, modules))
        found = strstr(line, "/v4l2loopback.ko");
    if (modules)
        fclose(modules);
    return found;
}

static enum loopback_state explain_absence(struct error *error)
{
    if (is_installed()) {
        error_set(error, EXIT_FAILED, "the driver v4l2loopback is not loaded; run `%s`",
                  LOOPBACK_MODPROBE);
        return LOOPBACK_NOT_LOADED;
    }
    error_set(error, EXIT_FAILED,
              "the driver v4l2loopback is not installed; run `sudo apt install v4l2loopback-dkms "
              "linux-headers-$(uname -r)`, then `%s`",
              LOOPBACK_MODPROBE);
    return LOOPBACK_NOT_INSTALLED;
}

static enum loopback_state state_of(const struct node *node, struct error *error)
{
    int descriptor = node_open(node, error);
    if (descriptor < 0)
        return LOOPBACK_LOCKED;
    enum loopback_state state = LOOPBACK_READY;
    unsigned ways = node_abilities(descriptor) & BOTH_WAYS;
    if (!claim(node, descriptor, error)) {
        state = ways ? LOOPBACK_BUSY : LOOPBACK_STUCK;
    } else if (ways == BOTH_WAYS) {
        state = LOOPBACK_NOT_EXCLUSIVE;
        error_set(error, EXIT_FAILED,
                  "some browsers will not list %s; reload the driver: " LOOPBACK_RELOAD,
                  node->path);
    }
    close(descriptor);
    return state;
}

enum loopback_state loopback_survey(struct node *node, struct error *error)
{
    enum loopback_state first = LOOPBACK_NOT_LOADED;
    for (struct node next = {.number = -1}; node_next(&next);) {
        struct error reason = {0};
        enum loopback_state state = next.loopback ? state_of(&next, &reason) : LOOPBACK_NOT_LOADED;
        bool usable = state == LOOPBACK_READY || state == LOOPBACK_NOT_EXCLUSIVE;
        if (next.loopback && (usable || first == LOOPBACK_NOT_LOADED)) {
            first = state;
            *node = next;
            *error = reason;
        }
        if (usable)
            break;
    }
    return first == LOOPBACK_NOT_LOADED ? explain_absence(error) : first;
}
