#include "adapters/pipewire/unpack.h"

#include "base/numbers.h"
#include "base/orientation.h"

#include <spa/param/video/raw.h>

/* Bytes in a buffer, and for a plane the distance of its rows. */
struct span {
    const uint8_t *data;
    size_t bytes, stride;
};

/* The sender writes the chunk, so it is read once and kept within the block. */
static struct span span_of(const struct spa_data *block)
{
    struct spa_chunk chunk = *block->chunk;
    uint32_t offset = SPA_MIN(chunk.offset, block->maxsize);
    return (struct span){(const uint8_t *)block->data + offset,
                         SPA_MIN(chunk.size, block->maxsize - offset),
                         (size_t)max_int(chunk.stride, 0)};
}

static bool is_marked_corrupted(const struct spa_buffer *buffer)
{
    const struct spa_meta_header *header =
        spa_buffer_find_meta_data(buffer, SPA_META_Header, sizeof *header);
    bool marked = header && header->flags & SPA_META_HEADER_FLAG_CORRUPTED;
    for (uint32_t i = 0; i < buffer->n_datas; i++)
        marked |= (uint32_t)buffer->datas[i].chunk->flags & SPA_CHUNK_FLAG_CORRUPTED;
    return marked;
}

static bool is_mapped(const struct spa_buffer *buffer)
{
    for (uint32_t i = 0; i < buffer->n_datas; i++)
        if (!buffer->datas[i].data)
            return false;
    return buffer->n_datas > 0;
}

/* Planes have a block each, or follow each other in the last one. False if any is cut short. */
static bool find_planes(const struct spa_buffer *buffer, struct frame_shape shape,
                        struct span planes[FRAME_MAX_PLANES])
{
    struct frame_layout layout = frame_shape_layout(shape);
    bool halved = layout.plane_count == 3 && shape.format != PIXEL_I444;
    struct span rest = {0};
    for (int i = 0; i < layout.plane_count; i++) {
        struct frame_plane plane = layout.planes[i];
        if ((uint32_t)i < buffer->n_datas)
            rest = span_of(&buffer->datas[i]);
        else if (i == 1)
            rest.stride = SPA_MAX(halved ? rest.stride / 2 : rest.stride, plane.row_bytes);
        if (rest.stride == 0)
            rest.stride = plane.row_bytes;
        /* The last row may lack its padding. */
        if (rest.stride < plane.row_bytes ||
            rest.bytes < rest.stride * (size_t)(plane.rows - 1) + plane.row_bytes)
            return false;
        planes[i] = rest;
        size_t used = SPA_MIN(rest.stride * (size_t)plane.rows, rest.bytes);
        rest.data += used;
        rest.bytes -= used;
    }
    return true;
}

static bool is_packed_yuv(enum pixel_format format)
{
    return format == PIXEL_YUYV || format == PIXEL_UYVY;
}

/* libcamera attaches a transform where a sensor is mounted turned. A quarter turn is ignored for
 * 4:2:2, since no format could hold the result. */
static struct orientation orientation_of(const struct spa_buffer *buffer, enum pixel_format format)
{
    static const struct orientation orientations[] = {
        [SPA_META_TRANSFORMATION_90] = {.transposed = true, .reversed_across = true},
        [SPA_META_TRANSFORMATION_180] = {.reversed_across = true, .reversed_down = true},
        [SPA_META_TRANSFORMATION_270] = {.transposed = true, .reversed_down = true},
        [SPA_META_TRANSFORMATION_Flipped] = {.reversed_across = true},
        [SPA_META_TRANSFORMATION_Flipped90] = {.transposed = true},
        [SPA_META_TRANSFORMATION_Flipped180] = {.reversed_down = true},
        [SPA_META_TRANSFORMATION_Flipped270] = {true, true, true},
    };
    const struct spa_meta_videotransform *meta =
        spa_buffer_find_meta_data(buffer, SPA_META_VideoTransform, sizeof *meta);
    uint32_t code = meta ? meta->transform : 0;
    struct orientation orientation = orientations[code < SPA_N_ELEMENTS(orientations) ? code : 0];
    return orientation.transposed && (is_packed_yuv(format) || format == PIXEL_I422)
               ? (struct orientation){0}
               : orientation;
}

/* The bytes that stay together when a plane is turned: a pixel, or a pair of them. */
static int sample_bytes_of(enum pixel_format format, int plane)
{
    struct frame_shape pixel = {.format = format, .width = 1, .height = 1};
    return (int)frame_shape_layout(pixel).planes[plane].row_bytes;
}

/* Exchanges bytes `first` and `first + 2` of every four. */
static void swap_bytes(struct frame *frame, int first)
{
    uint32_t *words = (uint32_t *)frame->data, moved = 0x00ff00ffu << 8 * first;
    for (size_t i = 0, count = frame->bytes / 4; i < count; i++)
        words[i] = (words[i] & ~moved) | ((words[i] << 16 | words[i] >> 16) & moved);
}

/* A camera's fourth byte is padding, whatever the format calls it. */
static void make_opaque(struct frame *frame)
{
    uint32_t *words = (uint32_t *)frame->data;
    for (size_t i = 0, count = frame->bytes / 4; i < count; i++)
        words[i] |= 0xff000000u;
}

static struct frame *copy_planes(const struct span *planes, const struct mode *mode,
                                 struct orientation orientation, struct pool *pool,
                                 struct error *error)
{
    enum pixel_format format = mode->shape.format;
    struct frame *frame = pool_acquire(pool, orientation_apply(orientation, mode->shape), error);
    if (!frame)
        return NULL;
    struct frame_layout layout = frame_shape_layout(frame->shape);
    for (int i = 0; i < layout.plane_count; i++)
        orientation_copy(orientation, planes[i].data, (ptrdiff_t)planes[i].stride,
                         sample_bytes_of(format, i), frame->data, layout.planes[i]);
    if (is_packed_yuv(format) && orientation.reversed_across)
        swap_bytes(frame, format == PIXEL_UYVY);
    if (mode->fourcc == SPA_VIDEO_FORMAT_RGBx || mode->fourcc == SPA_VIDEO_FORMAT_RGBA)
        swap_bytes(frame, 0);
    if (format == PIXEL_BGRA)
        make_opaque(frame);
    return frame;
}

enum pipewire_result unpack_buffer(const struct spa_buffer *buffer, const struct mode *mode,
                                   struct pool *pool, struct frame **frame, struct error *error)
{
    if (!is_mapped(buffer)) {
        error_set(
            error, EXIT_FAILED,
            "the camera's frames are in a GPU's memory; close the other program that uses it");
        return PIPEWIRE_FAILED;
    }
    bool marked = is_marked_corrupted(buffer);
    struct span planes[FRAME_MAX_PLANES] = {span_of(&buffer->datas[0])};
    if (marked || planes[0].bytes == 0 || !find_planes(buffer, mode->shape, planes)) {
        error_set(error, EXIT_FAILED, marked ? "the camera says so" : "it is incomplete");
        return PIPEWIRE_DAMAGED;
    }
    enum pixel_format format = mode->shape.format;
    *frame = format == PIXEL_MJPEG
                 ? pool_copy_bytes(pool, mode->shape, planes[0].data, planes[0].bytes, error)
                 : copy_planes(planes, mode, orientation_of(buffer, format), pool, error);
    return *frame ? PIPEWIRE_FRAME : PIPEWIRE_FAILED;
}
