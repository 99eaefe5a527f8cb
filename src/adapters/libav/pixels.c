#include "adapters/libav/pixels.h"

#include "base/numbers.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

static const struct format_pair {
    enum pixel_format ours;
    enum AVPixelFormat theirs;
} format_pairs[] = {
    {PIXEL_BGRA, AV_PIX_FMT_BGRA},    {PIXEL_BGR, AV_PIX_FMT_BGR24},
    {PIXEL_RGB, AV_PIX_FMT_RGB24},    {PIXEL_GRAY, AV_PIX_FMT_GRAY8},
    {PIXEL_YUYV, AV_PIX_FMT_YUYV422}, {PIXEL_UYVY, AV_PIX_FMT_UYVY422},
    {PIXEL_NV12, AV_PIX_FMT_NV12},    {PIXEL_I420, AV_PIX_FMT_YUV420P},
    {PIXEL_I422, AV_PIX_FMT_YUV422P}, {PIXEL_I444, AV_PIX_FMT_YUV444P},
};

static enum AVPixelFormat libav_format_of(enum pixel_format format)
{
    for (int i = 0; i < COUNT_OF(format_pairs); i++)
        if (format_pairs[i].ours == format)
            return format_pairs[i].theirs;
    return AV_PIX_FMT_NONE;
}

static const enum AVColorSpace spaces[] = {
    [MATRIX_UNTAGGED] = AVCOL_SPC_UNSPECIFIED,
    [MATRIX_601] = AVCOL_SPC_SMPTE170M,
    [MATRIX_709] = AVCOL_SPC_BT709,
    [MATRIX_2020] = AVCOL_SPC_BT2020_NCL,
    [MATRIX_240M] = AVCOL_SPC_SMPTE240M,
};

enum AVColorSpace pixels_space(enum colour_matrix matrix)
{
    return spaces[matrix];
}

/* BT.470 and FCC differ little from BT.601, and colours_check() refuses the rest. */
static enum colour_matrix matrix_of(enum AVColorSpace space)
{
    for (int matrix = 0; matrix < COUNT_OF(spaces); matrix++)
        if (spaces[matrix] == space)
            return (enum colour_matrix)matrix;
    return MATRIX_601;
}

bool pixels_are_deep(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->comp[0].depth > 8;
}

/* The formats with a J are the plain ones with the full range implied. */
static enum AVPixelFormat plain_format(enum AVPixelFormat format)
{
    static const enum AVPixelFormat pairs[][2] = {
        {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P}, {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P},
        {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P}, {AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P},
        {AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == format)
            return pairs[i][1];
    return format;
}

enum colour_range pixels_range_of(const AVFrame *decoded)
{
    if (decoded->color_range == AVCOL_RANGE_MPEG)
        return RANGE_LIMITED;
    bool implied = plain_format(decoded->format) != decoded->format;
    return implied || decoded->color_range == AVCOL_RANGE_JPEG ? RANGE_FULL : RANGE_UNTAGGED;
}

/* Chooses the format of ours that loses least, and in which the frame can be set upright. */
static enum pixel_format format_for(const AVFrame *decoded, struct orientation orientation)
{
    bool upright = orientation_is_upright(orientation);
    for (int i = 0; upright && i < COUNT_OF(format_pairs); i++)
        if (format_pairs[i].theirs == decoded->format)
            return format_pairs[i].ours;
    const AVPixFmtDescriptor *kind = av_pix_fmt_desc_get(decoded->format);
    if (kind->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_ALPHA) ||
        strncmp(kind->name, "xyz", 3) == 0)
        return PIXEL_BGRA;
    if (kind->nb_components == 1)
        return PIXEL_GRAY;
    bool odd = decoded->width % 2 || decoded->height % 2;
    if (kind->log2_chroma_w != 1 || (odd && !upright))
        return PIXEL_I444;
    return kind->log2_chroma_h == 1 ? PIXEL_I420 : orientation.transposed ? PIXEL_I444 : PIXEL_I422;
}

struct frame_shape pixels_shape_of(const AVFrame *decoded, struct orientation orientation)
{
    double aspect = av_q2d(decoded->sample_aspect_ratio);
    struct frame_shape stored = {
        .format = format_for(decoded, orientation),
        .width = decoded->width,
        .height = decoded->height,
        .matrix = matrix_of(decoded->colorspace),
        .range = pixels_range_of(decoded),
        .pixel_aspect = aspect > 0.01 && aspect < 100 ? aspect : 0,
    };
    return orientation_apply(orientation, stored);
}

AVFrame pixels_view_of(const struct frame *frame)
{
    struct frame_shape shape = frame_shape_tagged(frame->shape);
    struct frame_layout layout = frame_shape_layout(shape);
    AVFrame view = {
        .format = libav_format_of(shape.format),
        .width = shape.width,
        .height = shape.height,
        .colorspace = spaces[shape.matrix],
        .color_range = shape.range == RANGE_LIMITED ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG,
    };
    for (int i = 0; i < layout.plane_count; i++) {
        view.data[i] = frame->data + layout.planes[i].offset;
        view.linesize[i] = (int)layout.planes[i].row_bytes;
    }
    return view;
}

static bool refuse_scaling(const AVFrame *from, struct error *error)
{
    return error_fail(error, "cannot convert %dx%d %s frames; convert them with ffmpeg",
                      from->width, from->height, av_get_pix_fmt_name(from->format));
}

bool pixels_scale(struct pixels *pixels, const AVFrame *from, const AVFrame *to,
                  struct error *error)
{
    bool from_rgb = from->format == AV_PIX_FMT_BGRA;
    const AVFrame *yuv = from_rgb ? to : from;
    struct scaling wish = {.width = from->width,
                           .height = from->height,
                           .format = plain_format(from->format),
                           .to_width = to->width,
                           .to_height = to->height,
                           .to_format = to->format,
                           .space = (int)spaces[matrix_of(yuv->colorspace)],
                           .full = pixels_range_of(yuv) == RANGE_FULL};
    if (!pixels->scaler || memcmp(&wish, &pixels->scaling, sizeof wish) != 0) {
        int flags =
            pixels->flags ? pixels->flags : SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT;
        sws_freeContext(pixels->scaler);
        pixels->scaling = wish;
        pixels->scaler = sws_getContext(wish.width, wish.height, wish.format, wish.to_width,
                                        wish.to_height, wish.to_format, flags, NULL, NULL, NULL);
        if (!pixels->scaler)
            return refuse_scaling(from, error);
        const int *factors = sws_getCoefficients(wish.space);
        if (from_rgb || av_pix_fmt_desc_get(from->format)->nb_components > 2)
            sws_setColorspaceDetails(pixels->scaler, factors, wish.full, factors, wish.full, 0,
                                     1 << 16, 1 << 16);
    }
    return sws_scale(pixels->scaler, (const uint8_t *const *)from->data, from->linesize, 0,
                     from->height, to->data, to->linesize) >= 0 ||
           refuse_scaling(from, error);
}

bool pixels_reserve(AVFrame **frame, enum AVPixelFormat format, int width, int height,
                    struct error *error)
{
    if (*frame && (*frame)->format == format && (*frame)->width == width &&
        (*frame)->height == height)
        return true;
    av_frame_free(frame);
    *frame = av_frame_alloc();
    if (!*frame)
        return error_memory(error);
    (*frame)->format = format;
    (*frame)->width = width;
    (*frame)->height = height;
    return av_frame_get_buffer(*frame, 0) >= 0 || error_memory(error);
}

bool pixels_import(struct pixels *pixels, const AVFrame *decoded, struct orientation orientation,
                   struct frame *frame, struct error *error)
{
    enum AVPixelFormat format = libav_format_of(frame->shape.format);
    const AVFrame *stored = decoded;
    if (plain_format(decoded->format) != format) {
        if (!pixels_reserve(&pixels->spare, format, decoded->width, decoded->height, error) ||
            !pixels_scale(pixels, decoded, pixels->spare, error))
            return false;
        stored = pixels->spare;
    }
    struct frame_layout layout = frame_shape_layout(frame->shape);
    for (int i = 0; i < layout.plane_count; i++)
        orientation_copy(orientation, stored->data[i], stored->linesize[i],
                         format == AV_PIX_FMT_BGRA ? 4 : 1, frame->data, layout.planes[i]);
    frame->gray = frame->shape.format == PIXEL_GRAY;
    return true;
}

/* Copies a YUV frame into a larger one of its format, at an even `left` and `top`. */
static void paste(const AVFrame *from, AVFrame *to, int left, int top)
{
    uint8_t *corners[4] = {0};
    for (int i = 0; i < av_pix_fmt_count_planes(to->format); i++) {
        int halved = (i == 1 || i == 2) && to->format != AV_PIX_FMT_YUV444P;
        corners[i] = to->data[i] + (top >> halved) * to->linesize[i] + (left >> halved);
    }
    av_image_copy(corners, to->linesize, (const uint8_t **)from->data, from->linesize, to->format,
                  from->width, from->height);
}

bool pixels_export(struct pixels *pixels, const struct frame *frame, AVFrame *target,
                   struct error *error)
{
    AVFrame view = pixels_view_of(frame);
    if (view.width == target->width && view.height == target->height) {
        if (view.format != target->format)
            return pixels_scale(pixels, &view, target, error);
        paste(&view, target, 0, 0);
        return true;
    }
    int width = view.width, height = view.height;
    numbers_fit(&width, &height, target->width, target->height);
    if (!pixels_reserve(&pixels->spare, target->format, width, height, error))
        return false;
    pixels->spare->colorspace = target->colorspace;
    if (!pixels_scale(pixels, &view, pixels->spare, error))
        return false;
    const ptrdiff_t strides[4] = {target->linesize[0], target->linesize[1], target->linesize[2],
                                  target->linesize[3]};
    av_image_fill_black(target->data, strides, target->format, AVCOL_RANGE_MPEG, target->width,
                        target->height);
    paste(pixels->spare, target, (target->width - width) / 4 * 2,
          (target->height - height) / 4 * 2);
    return true;
}

void pixels_close(struct pixels *pixels)
{
    sws_freeContext(pixels->scaler);
    av_frame_free(&pixels->spare);
    *pixels = (struct pixels){0};
}
