/* For LD_PRELOAD. It gives vivid's nodes quirks for which the kernel has no test driver.
 *
 * With AS_IPU they claim to capture, depend on the media controller, and fail at the start. With
 * PADDED_FORMAT, a format's four letters, they list only that one, and pad its rows. */
#include <errno.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STRIDE = 704 };

static bool is_vivid(int descriptor)
{
    struct v4l2_capability about;
    return syscall(SYS_ioctl, descriptor, VIDIOC_QUERYCAP, &about) == 0 &&
           strcmp((const char *)about.driver, "vivid") == 0;
}

/* vivid pads as much as it is asked to. */
static void pad(struct v4l2_format *format)
{
    if (format->type == V4L2_BUF_TYPE_VIDEO_CAPTURE)
        format->fmt.pix.bytesperline = STRIDE;
    for (int i = 0; format->type == V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE && i < 3; i++)
        format->fmt.pix_mp.plane_fmt[i].bytesperline = STRIDE;
}

static int list_only(const char *letters, struct v4l2_fmtdesc *entry)
{
    memcpy(&entry->pixelformat, letters, sizeof entry->pixelformat);
    errno = EINVAL;
    return entry->index == 0 ? 0 : -1;
}

__attribute__((visibility("default"))) int ioctl(int descriptor, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    const char *ipu = getenv("AS_IPU"), *padded = getenv("PADDED_FORMAT");
    if (padded && request == VIDIOC_ENUM_FMT)
        return list_only(padded, argument);
    if (padded && request == VIDIOC_S_FMT)
        pad(argument);
    if (ipu && request == VIDIOC_STREAMON && is_vivid(descriptor)) {
        errno = EPIPE;
        return -1;
    }
    int result = (int)syscall(SYS_ioctl, descriptor, request, argument);
    if (ipu && request == VIDIOC_QUERYCAP && is_vivid(descriptor))
        ((struct v4l2_capability *)argument)->device_caps |= V4L2_CAP_IO_MC;
    return result;
}
