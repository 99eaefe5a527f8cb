#include "adapters/v4l2/mode.h"

#include "adapters/v4l2/node.h"
#include "base/numbers.h"
#include "base/text.h"

#include <linux/videodev2.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static enum pixel_format format_of(uint32_t fourcc)
{
    static const uint32_t codes[PIXEL_FORMATS] = {
        [PIXEL_BGR] = V4L2_PIX_FMT_BGR24,   [PIXEL_RGB] = V4L2_PIX_FMT_RGB24,
        [PIXEL_GRAY] = V4L2_PIX_FMT_GREY,   [PIXEL_YUYV] = V4L2_PIX_FMT_YUYV,
        [PIXEL_UYVY] = V4L2_PIX_FMT_UYVY,   [PIXEL_NV12] = V4L2_PIX_FMT_NV12,
        [PIXEL_NV21] = V4L2_PIX_FMT_NV21,   [PIXEL_I420] = V4L2_PIX_FMT_YUV420,
        [PIXEL_YV12] = V4L2_PIX_FMT_YVU420, [PIXEL_MJPEG] = V4L2_PIX_FMT_MJPEG,
    };
    /* Most of these have a buffer for each plane. */
    static const uint32_t other_codes[PIXEL_FORMATS] = {
        [PIXEL_NV12] = V4L2_PIX_FMT_NV12M,   [PIXEL_NV21] = V4L2_PIX_FMT_NV21M,
        [PIXEL_I420] = V4L2_PIX_FMT_YUV420M, [PIXEL_YV12] = V4L2_PIX_FMT_YVU420M,
        [PIXEL_MJPEG] = V4L2_PIX_FMT_JPEG,
    };
    for (enum pixel_format format = PIXEL_NONE; format < PIXEL_FORMATS; format++)
        if (codes[format] == fourcc || other_codes[format] == fourcc)
            return format;
    return PIXEL_NONE;
}

bool mode_same_frames(const struct mode *a, const struct mode *b)
{
    return a->fourcc == b->fourcc && a->shape.width == b->shape.width &&
           a->shape.height == b->shape.height;
}

bool mode_is_h264(const struct mode *mode)
{
    return mode->fourcc == V4L2_PIX_FMT_H264;
}

static enum colour_matrix matrix_of(const struct v4l2_pix_format *format)
{
    switch (format->ycbcr_enc ? format->ycbcr_enc
                              : V4L2_MAP_YCBCR_ENC_DEFAULT(format->colorspace)) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709:
        return MATRIX_709;
    case V4L2_YCBCR_ENC_BT2020:
    case V4L2_YCBCR_ENC_BT2020_CONST_LUM:
        return MATRIX_2020;
    case V4L2_YCBCR_ENC_SMPTE240M:
        return MATRIX_240M;
    default:
        return MATRIX_601;
    }
}

struct frame_shape mode_shape_of(const struct v4l2_pix_format *format)
{
    struct frame_shape shape = {.format = format_of(format->pixelformat),
                                .width = (int)format->width,
                                .height = (int)format->height};
    /* A JPEG frame brings its own tags, and gray ones are full unless the driver says not. */
    if (shape.format == PIXEL_MJPEG)
        return shape;
    shape.matrix = matrix_of(format);
    if (format->quantization)
        shape.range =
            format->quantization == V4L2_QUANTIZATION_FULL_RANGE ? RANGE_FULL : RANGE_LIMITED;
    else if (format->colorspace == V4L2_COLORSPACE_JPEG)
        shape.range = RANGE_FULL;
    return shape;
}

static double rate_of(struct v4l2_fract interval)
{
    return interval.numerator ? (double)interval.denominator / interval.numerator : 0;
}

static double current_rate(int descriptor)
{
    struct v4l2_streamparm setting = {.type = node_capture_type(descriptor)};
    node_ioctl(descriptor, VIDIOC_G_PARM, &setting);
    return rate_of(setting.parm.capture.timeperframe);
}

bool mode_set(int descriptor, const struct mode *mode)
{
    /* The multi-planar format begins with the same members. */
    struct v4l2_format format = {.type = node_capture_type(descriptor),
                                 .fmt.pix = {.width = (__u32)mode->shape.width,
                                             .height = (__u32)mode->shape.height,
                                             .pixelformat = mode->fourcc}};
    return node_ioctl(descriptor, VIDIOC_S_FMT, &format);
}

static struct v4l2_pix_format first_plane_of(const struct v4l2_pix_format_mplane *planes)
{
    return (struct v4l2_pix_format){.width = planes->width,
                                    .height = planes->height,
                                    .pixelformat = planes->pixelformat,
                                    .field = planes->field,
                                    .bytesperline = planes->plane_fmt[0].bytesperline,
                                    .sizeimage = planes->plane_fmt[0].sizeimage,
                                    .colorspace = planes->colorspace,
                                    .ycbcr_enc = planes->ycbcr_enc,
                                    .quantization = planes->quantization};
}

struct mode_setting mode_settle(int descriptor, double rate)
{
    struct v4l2_format format = {.type = node_capture_type(descriptor)};
    /* OpenCV asks only for whole rates, so the exact one is set here. */
    struct v4l2_streamparm exact = {.type = format.type,
                                    .parm.capture.timeperframe = {1000, (__u32)lround(rate * 1e3)}};
    if (rate > 0 && fabs(current_rate(descriptor) - rate) > 1e-3)
        node_ioctl(descriptor, VIDIOC_S_PARM, &exact);
    node_ioctl(descriptor, VIDIOC_G_FMT, &format);
    bool multiplanar = V4L2_TYPE_IS_MULTIPLANAR(format.type);
    struct v4l2_pix_format first =
        multiplanar ? first_plane_of(&format.fmt.pix_mp) : format.fmt.pix;
    struct mode_setting set = {
        .mode = {first.pixelformat, mode_shape_of(&first), current_rate(descriptor)},
        .row_bytes = {first.bytesperline},
        .frame_bytes = first.sizeimage,
        .multiplanar = multiplanar,
        .fields_apart = V4L2_FIELD_IS_SEQUENTIAL(first.field),
    };
    for (int i = 1; multiplanar && i < FRAME_MAX_PLANES; i++)
        set.row_bytes[i] = format.fmt.pix_mp.plane_fmt[i].bytesperline;
    return set;
}

struct reading {
    struct mode_list *list;
    int descriptor;
    const struct mode *wish;
    struct mode mode; /* as far as it has been read */
    bool out_of_memory;
};

static void add_rate(struct reading *reading, double rate)
{
    reading->mode.rate = rate;
    reading->out_of_memory |= !mode_list_append(reading->list, reading->mode);
}

static void add_size(struct reading *reading, __u32 width, __u32 height)
{
    reading->mode.shape.width = (int)width;
    reading->mode.shape.height = (int)height;
    struct v4l2_frmivalenum entry = {
        .pixel_format = reading->mode.fourcc, .width = width, .height = height};
    for (; node_ioctl(reading->descriptor, VIDIOC_ENUM_FRAMEINTERVALS, &entry); entry.index++) {
        if (entry.type == V4L2_FRMIVAL_TYPE_DISCRETE) {
            add_rate(reading, rate_of(entry.discrete));
            continue;
        }
        double fastest = rate_of(entry.stepwise.min);
        double usual = reading->wish->rate > 0 ? reading->wish->rate : 30;
        add_rate(reading, fastest);
        if (usual < fastest && usual >= rate_of(entry.stepwise.max))
            add_rate(reading, usual);
        return;
    }
    if (entry.index == 0)
        add_rate(reading, current_rate(reading->descriptor));
}

static bool is_step(__u32 value, __u32 least, __u32 most, __u32 step)
{
    return value >= least && value <= most && (step == 0 || (value - least) % step == 0);
}

static void add_size_range(struct reading *reading, const struct v4l2_frmsize_stepwise *range)
{
    struct frame_shape wish = reading->wish->shape;
    const __u32 sizes[][2] = {
        {(__u32)wish.width, (__u32)wish.height}, {640, 480}, {1280, 720}, {1920, 1080}};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (is_step(sizes[i][0], range->min_width, range->max_width, range->step_width) &&
            is_step(sizes[i][1], range->min_height, range->max_height, range->step_height) &&
            (sizes[i][0] != range->max_width || sizes[i][1] != range->max_height))
            add_size(reading, sizes[i][0], sizes[i][1]);
    add_size(reading, range->max_width, range->max_height);
}

static void add_format(struct reading *reading, uint32_t fourcc)
{
    reading->mode = (struct mode){.fourcc = fourcc, .shape.format = format_of(fourcc)};
    struct v4l2_frmsizeenum entry = {.pixel_format = fourcc};
    for (; node_ioctl(reading->descriptor, VIDIOC_ENUM_FRAMESIZES, &entry); entry.index++) {
        if (entry.type != V4L2_FRMSIZE_TYPE_DISCRETE) {
            add_size_range(reading, &entry.stepwise);
            return;
        }
        add_size(reading, entry.discrete.width, entry.discrete.height);
    }
    if (entry.index == 0) {
        struct frame_shape current = mode_settle(reading->descriptor, 0).mode.shape;
        add_size(reading, (__u32)current.width, (__u32)current.height);
    }
}

bool mode_list_read(struct mode_list *list, int descriptor, const struct mode *wish,
                    struct error *error)
{
    *list = (struct mode_list){0};
    struct reading reading = {.list = list, .descriptor = descriptor, .wish = wish};
    struct v4l2_fmtdesc entry = {.type = node_capture_type(descriptor)};
    for (; node_ioctl(descriptor, VIDIOC_ENUM_FMT, &entry); entry.index++)
        add_format(&reading, entry.pixelformat);
    return !reading.out_of_memory || error_memory(error);
}

struct mode_text mode_format_name(const struct mode *mode)
{
    struct mode_text name = {""};
    if (mode->shape.format != PIXEL_NONE) {
        text_append(name.text, sizeof name.text, "%s", pixel_format_name(mode->shape.format));
        return name;
    }
    for (int i = 0; i < 4; i++)
        name.text[i] = (char)(mode->fourcc >> 8 * i & 0x7f);
    text_trim(name.text);
    if (mode->fourcc >> 31)
        text_append(name.text, sizeof name.text, "-BE");
    return name;
}

struct mode_text mode_describe(const struct mode *mode)
{
    struct mode_text result = {""};
    text_append(result.text, sizeof result.text, "%dx%d %s", mode->shape.width, mode->shape.height,
                mode_format_name(mode).text);
    if (mode->rate > 0)
        text_append(result.text, sizeof result.text, " at %.4g fps", mode->rate);
    return result;
}
