/* A camera's frames from OpenCV's capture, which hides damage. So the driver is asked about each
 * frame, through OpenCV's own descriptor: uvcvideo answers no other. */
#include "base/clock.h"
#include "source/camera/feed.h"

#include <string.h>

bool feed_load_opencv(struct feed *feed, struct error *error)
{
    feed->opencv = module_load("opencv", "cameras", error);
    return feed->opencv != NULL;
}

/* OpenCV takes rows to follow each other, whatever the driver says, and in 4.6 to start at
 * multiples of four bytes. */
bool feed_suits_opencv(const struct mode_setting *set)
{
    struct frame_shape shape = set->mode.shape;
    if (set->multiplanar || set->fields_apart || mode_is_h264(&set->mode))
        return false;
    if (shape.format == PIXEL_MJPEG)
        return true;
    if (shape.format == PIXEL_NONE)
        return set->row_bytes[0] % (size_t)shape.width == 0;
    size_t row_bytes = frame_shape_layout(shape).planes[0].row_bytes;
    return (set->row_bytes[0] == 0 || set->row_bytes[0] == row_bytes) && row_bytes % 4 == 0 &&
           shape.height % pixel_format_row_step(shape.format) == 0;
}

static size_t least_bytes(const struct mode_setting *set)
{
    struct frame_shape shape = set->mode.shape;
    return shape.format == PIXEL_NONE ? set->row_bytes[0] * (size_t)shape.height
                                      : frame_shape_bytes(shape);
}

/* Only a frame that is larger than expected misses the pinned memory. */
static bool settle(struct feed *feed, struct pool *pool, const struct opencv_picture *picture,
                   struct frame **frame, struct error *error)
{
    if (picture->data != (*frame)->data) {
        frame_release(frame);
        feed->set.frame_bytes = picture->bytes;
        *frame = pool_acquire_bytes(pool, feed_shape(&feed->set.mode), picture->bytes, error);
        if (!*frame)
            return false;
        memcpy((*frame)->data, picture->data, picture->bytes);
    }
    (*frame)->bytes = picture->bytes;
    return true;
}

static enum source_result retrieve(struct feed *feed, struct pool *pool, struct frame **frame,
                                   struct error *error)
{
    struct frame_shape shape = feed_shape(&feed->set.mode);
    *frame = shape.format == PIXEL_MJPEG
                 ? pool_acquire_bytes(pool, shape, feed->set.frame_bytes, error)
                 : pool_acquire(pool, shape, error);
    if (!*frame)
        return SOURCE_FAILED;
    struct opencv_picture picture;
    if (!feed->opencv->capture_retrieve(feed->capture, (*frame)->data, (*frame)->capacity,
                                        &picture) ||
        picture.bytes < frame_shape_bytes(shape) ||
        (feed->set.mode.shape.format == PIXEL_NONE && picture.channels != 3))
        return SOURCE_DAMAGED;
    return settle(feed, pool, &picture, frame, error) ? SOURCE_FRAME : SOURCE_FAILED;
}

static enum source_result read_frame(struct feed *feed, struct pool *pool, struct frame **frame,
                                     struct error *error)
{
    /* The first grab starts the camera, so its frame cannot be asked about, and is left out. */
    if (!feed->flowing && !feed->opencv->capture_grab(feed->capture))
        return SOURCE_END;
    feed->flowing = true;
    struct buffer buffer;
    if (!buffers_peek(feed->descriptor, clock_now() + FEED_PATIENCE_SECONDS, &buffer) ||
        !feed->opencv->capture_grab(feed->capture))
        return SOURCE_END;
    if (buffer.damaged || buffer.planes[0].bytes < least_bytes(&feed->set))
        return SOURCE_DAMAGED;
    double start = clock_now();
    enum source_result result = retrieve(feed, pool, frame, error);
    if (result == SOURCE_FRAME) {
        (*frame)->captured = feed->opencv->capture_time(feed->capture);
        (*frame)->decode_ms = clock_ms_since(start);
    }
    return result;
}

static void close_capture(struct feed *feed)
{
    feed->opencv->capture_close(feed->capture);
}

bool feed_open_opencv(struct feed *feed, const struct node *node, const struct mode_setting *set)
{
    const struct mode *mode = &set->mode;
    struct opencv_camera_mode asked = {mode->fourcc, mode->shape.width, mode->shape.height,
                                       mode->rate, mode->shape.format == PIXEL_NONE};
    feed->capture = feed->opencv->capture_open_camera(node->path, &asked);
    if (!feed->capture)
        return false;
    feed->read = read_frame;
    feed->close = close_capture;
    feed->descriptor = node_adopt_descriptor(node);
    feed->set = mode_settle(feed->descriptor, mode->rate);
    bool opened = mode_same_frames(&feed->set.mode, mode) && feed_suits_opencv(&feed->set);
    if (!opened)
        feed_close(feed);
    return opened;
}
