#include "adapters/gstreamer/samples.h"

#include "base/numbers.h"
#include "base/orientation.h"

#include <gst/video/video.h>

/* A source that can make any format takes the first. BGRA comes last, so that only a picture with
 * alpha gets it. */
static const struct format_pair {
    enum pixel_format ours;
    GstVideoFormat theirs;
} format_pairs[] = {
    {PIXEL_BGR, GST_VIDEO_FORMAT_BGR},    {PIXEL_RGB, GST_VIDEO_FORMAT_RGB},
    {PIXEL_I444, GST_VIDEO_FORMAT_Y444},  {PIXEL_I422, GST_VIDEO_FORMAT_Y42B},
    {PIXEL_YUYV, GST_VIDEO_FORMAT_YUY2},  {PIXEL_UYVY, GST_VIDEO_FORMAT_UYVY},
    {PIXEL_I420, GST_VIDEO_FORMAT_I420},  {PIXEL_YV12, GST_VIDEO_FORMAT_YV12},
    {PIXEL_NV12, GST_VIDEO_FORMAT_NV12},  {PIXEL_NV21, GST_VIDEO_FORMAT_NV21},
    {PIXEL_GRAY, GST_VIDEO_FORMAT_GRAY8}, {PIXEL_BGRA, GST_VIDEO_FORMAT_BGRA},
};

GstCaps *samples_wanted_caps(void)
{
    GstVideoFormat formats[COUNT_OF(format_pairs)];
    for (int i = 0; i < COUNT_OF(format_pairs); i++)
        formats[i] = format_pairs[i].theirs;
    return gst_video_make_raw_caps(formats, COUNT_OF(formats));
}

static enum colour_matrix matrix_of(GstVideoColorMatrix matrix)
{
    switch (matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT709:
        return MATRIX_709;
    case GST_VIDEO_COLOR_MATRIX_BT2020:
        return MATRIX_2020;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
        return MATRIX_240M;
    default:
        return MATRIX_UNTAGGED;
    }
}

static bool read_caps(GstSample *sample, GstVideoInfo *info, struct frame_shape *shape,
                      struct error *error)
{
    GstCaps *caps = gst_sample_get_caps(sample);
    bool video = caps && gst_video_info_from_caps(info, caps);
    for (int i = 0; video && i < COUNT_OF(format_pairs); i++) {
        if (format_pairs[i].theirs != GST_VIDEO_INFO_FORMAT(info))
            continue;
        GstVideoColorRange range = info->colorimetry.range;
        *shape = (struct frame_shape){
            .format = format_pairs[i].ours,
            .width = info->width,
            .height = info->height,
            .matrix = matrix_of(info->colorimetry.matrix),
            .range = range == GST_VIDEO_COLOR_RANGE_0_255    ? RANGE_FULL
                     : range == GST_VIDEO_COLOR_RANGE_16_235 ? RANGE_LIMITED
                                                             : RANGE_UNTAGGED,
            .pixel_aspect = info->par_n == info->par_d ? 0 : (double)info->par_n / info->par_d,
            .transparent = format_pairs[i].ours == PIXEL_BGRA};
        return true;
    }
    return error_fail(error, "the GStreamer pipeline gives no raw video; add decodebin to it");
}

bool samples_describe(GstSample *sample, struct frame_shape *shape, double *rate,
                      struct error *error)
{
    GstVideoInfo info;
    if (!read_caps(sample, &info, shape, error))
        return false;
    *rate = info.fps_d > 0 ? (double)info.fps_n / info.fps_d : 0;
    return true;
}

struct frame *samples_import(GstSample *sample, struct pool *pool, struct error *error)
{
    GstVideoInfo info;
    GstVideoFrame video;
    struct frame_shape shape;
    if (!read_caps(sample, &info, &shape, error))
        return NULL;
    if (!gst_video_frame_map(&video, &info, gst_sample_get_buffer(sample), GST_MAP_READ)) {
        error_set(error, EXIT_FAILED,
                  "the GStreamer pipeline gives frames smaller than its caps say; add "
                  "rawvideoparse to it");
        return NULL;
    }
    struct frame *frame = pool_acquire(pool, shape, error);
    struct frame_layout layout = frame_shape_layout(shape);
    for (int i = 0; frame && i < layout.plane_count; i++)
        orientation_copy((struct orientation){0}, video.data[i], video.info.stride[i], 1,
                         frame->data, layout.planes[i]);
    if (frame && GST_BUFFER_DURATION_IS_VALID(video.buffer))
        frame->duration = (double)GST_BUFFER_DURATION(video.buffer) / GST_SECOND;
    gst_video_frame_unmap(&video);
    return frame;
}
