#include "base/pixel_format.h"

#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <strings.h>

enum model { MODEL_RGB, MODEL_GRAY, MODEL_YUV };

/* A plane has `bytes` for each block of `across` by `down` pixels. */
struct plane_kind {
    int bytes, across, down;
};

static const struct format {
    const char *name, *ffmpeg_name, *full_range_name;
    enum model model;
    struct plane_kind planes[FRAME_MAX_PLANES];
} formats[PIXEL_FORMATS] = {
    [PIXEL_NONE] = {.name = "none"},
    [PIXEL_BGRA] = {"bgra", "rgb32", NULL, MODEL_RGB, {{4, 1, 1}}},
    [PIXEL_BGR] = {"bgr", "bgr24", NULL, MODEL_RGB, {{3, 1, 1}}},
    [PIXEL_RGB] = {"rgb", "rgb24", NULL, MODEL_RGB, {{3, 1, 1}}},
    [PIXEL_GRAY] = {"gray", "gray8", "grey", MODEL_GRAY, {{1, 1, 1}}},
    [PIXEL_YUYV] = {"yuyv", "yuyv422", NULL, MODEL_YUV, {{4, 2, 1}}},
    [PIXEL_UYVY] = {"uyvy", "uyvy422", NULL, MODEL_YUV, {{4, 2, 1}}},
    [PIXEL_NV12] = {"nv12", NULL, NULL, MODEL_YUV, {{1, 1, 1}, {2, 2, 2}}},
    [PIXEL_NV21] = {"nv21", NULL, NULL, MODEL_YUV, {{1, 1, 1}, {2, 2, 2}}},
    [PIXEL_I420] = {"i420", "yuv420p", "yuvj420p", MODEL_YUV, {{1, 1, 1}, {1, 2, 2}, {1, 2, 2}}},
    [PIXEL_YV12] = {"yv12", NULL, NULL, MODEL_YUV, {{1, 1, 1}, {1, 2, 2}, {1, 2, 2}}},
    [PIXEL_I422] = {"i422", "yuv422p", "yuvj422p", MODEL_YUV, {{1, 1, 1}, {1, 2, 1}, {1, 2, 1}}},
    [PIXEL_I444] = {"i444", "yuv444p", "yuvj444p", MODEL_YUV, {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}},
    [PIXEL_MJPEG] = {.name = "mjpeg", .ffmpeg_name = "mjpg", .model = MODEL_YUV},
    [PIXEL_RGB_FLOAT] = {"rgbf32", NULL, NULL, MODEL_RGB, {{12, 1, 1}}},
    [PIXEL_GRAY_FLOAT] = {"grayf32", NULL, NULL, MODEL_GRAY, {{4, 1, 1}}},
};

static bool is_called(const char *name, const char *wish)
{
    return name && strcasecmp(name, wish) == 0;
}

bool pixel_format_parse(const char *name, struct frame_shape *shape, struct error *error)
{
    char known[128] = "";
    for (enum pixel_format i = PIXEL_BGRA; i <= PIXEL_MJPEG; i++) {
        const struct format *format = &formats[i];
        bool full = is_called(format->full_range_name, name);
        if (full && shape->range == RANGE_UNTAGGED)
            shape->range = RANGE_FULL;
        if (full || is_called(format->name, name) || is_called(format->ffmpeg_name, name)) {
            shape->format = i;
            return true;
        }
        text_append(known, sizeof known, "%s%s", *known ? ", " : "", format->name);
    }
    return error_usage(error, "unknown pixel format '%s'; use %s", name, known);
}

const char *pixel_format_name(enum pixel_format format)
{
    return formats[format].name;
}

int pixel_format_row_step(enum pixel_format format)
{
    return max_int(formats[format].planes[1].down, 1);
}

struct frame_layout frame_shape_layout(struct frame_shape shape)
{
    struct frame_layout layout = {0};
    const struct plane_kind *kinds = formats[shape.format].planes;
    for (int i = 0; i < FRAME_MAX_PLANES && kinds[i].bytes; i++) {
        struct frame_plane plane = {
            .offset = layout.bytes,
            .row_bytes = (size_t)divide_up(shape.width, kinds[i].across) * (size_t)kinds[i].bytes,
            .rows = divide_up(shape.height, kinds[i].down),
        };
        layout.planes[layout.plane_count++] = plane;
        layout.bytes += plane.row_bytes * (size_t)plane.rows;
    }
    return layout;
}

size_t frame_shape_bytes(struct frame_shape shape)
{
    return frame_shape_layout(shape).bytes;
}

struct frame_shape frame_shape_tagged(struct frame_shape shape)
{
    enum model model = formats[shape.format].model;
    if (model == MODEL_RGB) {
        shape.matrix = MATRIX_UNTAGGED;
        shape.range = RANGE_UNTAGGED;
        return shape;
    }
    if (shape.matrix == MATRIX_UNTAGGED)
        shape.matrix = MATRIX_601;
    if (shape.range == RANGE_UNTAGGED)
        shape.range = model == MODEL_GRAY ? RANGE_FULL : RANGE_LIMITED;
    return shape;
}

struct frame_shape frame_shape_retagged(struct frame_shape shape, struct frame_shape wish)
{
    if (wish.matrix != MATRIX_UNTAGGED)
        shape.matrix = wish.matrix;
    if (wish.range != RANGE_UNTAGGED)
        shape.range = wish.range;
    return shape;
}

double frame_shape_pixel_aspect(struct frame_shape shape)
{
    return shape.pixel_aspect > 0 ? shape.pixel_aspect : 1;
}

int frame_shape_width_for(struct frame_shape shape, double pixel_aspect)
{
    double stretch = frame_shape_pixel_aspect(shape) / (pixel_aspect > 0 ? pixel_aspect : 1);
    return max_int((int)lround(shape.width * stretch), min_int(shape.width, 1));
}

bool frame_shape_equal(struct frame_shape a, struct frame_shape b)
{
    a = frame_shape_tagged(a);
    b = frame_shape_tagged(b);
    return a.format == b.format && a.width == b.width && a.height == b.height &&
           a.matrix == b.matrix && a.range == b.range && a.transparent == b.transparent &&
           frame_shape_pixel_aspect(a) == frame_shape_pixel_aspect(b);
}

struct pixel_bits pixel_bits_find(const void *pixels, size_t bytes)
{
    struct pixel_bits bits = {UINT32_MAX, 0};
    for (size_t i = 0; i < bytes / 4; i++) {
        bits.all &= ((const uint32_t *)pixels)[i];
        bits.any |= ((const uint32_t *)pixels)[i];
    }
    return bits;
}
