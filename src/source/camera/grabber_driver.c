/* A camera's frames straight from the driver's buffers. */
#include "base/clock.h"
#include "base/orientation.h"
#include "source/camera/grabber.h"

#include <errno.h>
#include <string.h>

bool grabber_suits_driver(const struct mode_setting *set)
{
    struct frame_shape shape = set->mode.shape;
    if (shape.format == PIXEL_MJPEG || mode_is_h264(&set->mode))
        return true;
    return shape.format != PIXEL_NONE && !set->fields_apart &&
           (set->row_bytes[0] == 0 ||
            set->row_bytes[0] >= frame_shape_layout(shape).planes[0].row_bytes);
}

/* Where all planes share a buffer, the driver tells only the first one's stride. The others have as
 * much padding for their width. */
static size_t stride_of(const struct grabber *grabber, const struct frame_layout *layout, int plane)
{
    size_t stride = grabber->buffers.plane_count > 1        ? grabber->set.row_bytes[plane]
                    : plane > 0 && layout->plane_count == 3 ? grabber->set.row_bytes[0] / 2
                                                            : grabber->set.row_bytes[0];
    return stride > layout->planes[plane].row_bytes ? stride : layout->planes[plane].row_bytes;
}

/* Returns false if the buffer is too short. */
static bool copy_planes(const struct grabber *grabber, const struct driver_buffer *buffer,
                        struct frame *frame)
{
    struct frame_layout layout = frame_shape_layout(frame->shape);
    bool apart = grabber->buffers.plane_count > 1;
    size_t offset = 0;
    for (int i = 0; i < layout.plane_count; i++) {
        struct frame_plane plane = layout.planes[i];
        struct buffer_plane stored = buffer->planes[apart ? i : 0];
        size_t stride = stride_of(grabber, &layout, i);
        if (offset + stride * (size_t)(plane.rows - 1) + plane.row_bytes > stored.bytes)
            return false;
        orientation_copy((struct orientation){0}, stored.data + offset, (ptrdiff_t)stride, 1,
                         frame->data, plane);
        offset += apart ? 0 : stride * (size_t)plane.rows;
    }
    return true;
}

static enum source_result copy(const struct grabber *grabber, const struct driver_buffer *buffer,
                               struct pool *pool, struct frame **frame, struct error *error)
{
    struct frame_shape shape = grabber->set.mode.shape;
    struct buffer_plane stored = buffer->planes[0];
    bool jpeg = shape.format == PIXEL_MJPEG;
    *frame = jpeg ? pool_copy_bytes(pool, shape, stored.data, stored.bytes, error)
                  : pool_acquire(pool, shape, error);
    if (!*frame)
        return SOURCE_FAILED;
    return jpeg || copy_planes(grabber, buffer, *frame) ? SOURCE_FRAME : SOURCE_DAMAGED;
}

/* Leaves the frame NULL while the decoder waits for a whole picture. */
static enum source_result decode(struct grabber *grabber, const struct driver_buffer *buffer,
                                 struct pool *pool, struct frame **frame, struct error *error)
{
    /* v4l2loopback may give a packet twice. */
    if (grabber->flowing && buffer->sequence == grabber->sequence && buffer->time == grabber->time)
        return SOURCE_FRAME;
    if (grabber->flowing && buffer->sequence - grabber->sequence > 1)
        grabber->libav->h264_skip(grabber->decoder);
    return grabber->libav->h264_decode(grabber->decoder, buffer->planes[0].data,
                                       buffer->planes[0].bytes, pool, frame, error)
               ? SOURCE_FRAME
               : SOURCE_FAILED;
}

static enum source_result read_frame(struct grabber *grabber, struct pool *pool,
                                     struct frame **frame, struct error *error)
{
    double deadline = clock_now() + GRABBER_TIMEOUT_SECONDS;
    for (struct driver_buffer buffer; buffers_take(&grabber->buffers, deadline, &buffer);) {
        double start = clock_now();
        enum source_result result = buffer.damaged || buffer.planes[0].bytes == 0 ? SOURCE_DAMAGED
                                    : grabber->decoder
                                        ? decode(grabber, &buffer, pool, frame, error)
                                        : copy(grabber, &buffer, pool, frame, error);
        grabber->flowing = true;
        grabber->sequence = buffer.sequence;
        grabber->time = buffer.time;
        if (!buffers_give_back(&grabber->buffers, &buffer) && result == SOURCE_FRAME)
            result = SOURCE_DAMAGED;
        if (result == SOURCE_DAMAGED && grabber->decoder)
            grabber->libav->h264_skip(grabber->decoder);
        if (result != SOURCE_FRAME)
            return result;
        if (*frame) {
            (*frame)->captured = buffer.time;
            (*frame)->decode_ms = clock_ms_since(start);
            return SOURCE_FRAME;
        }
    }
    return SOURCE_END;
}

static void close_buffers(struct grabber *grabber)
{
    if (grabber->decoder)
        grabber->libav->h264_close(grabber->decoder);
    buffers_close(&grabber->buffers);
}

bool grabber_open_driver(struct grabber *grabber, const struct node *node, int descriptor,
                         const struct mode_setting *set, struct error *error)
{
    if (!buffers_open(&grabber->buffers, descriptor))
        return error_fail(error, "%s (%s) gives no buffers: %s; try a smaller --size", node->name,
                          node->path, strerror(errno));
    grabber->read = read_frame;
    grabber->close = close_buffers;
    grabber->set = *set;
    if (!mode_is_h264(&set->mode))
        return true;
    grabber->libav = module_load("libav", "H.264 cameras", error);
    if (grabber->libav && (grabber->decoder = grabber->libav->h264_open(error)))
        return true;
    grabber_close(grabber);
    return false;
}
