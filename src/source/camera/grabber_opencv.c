/* A camera's frames from OpenCV's capture, which hides damage. So the driver is asked about each
 * frame, through OpenCV's own descriptor: uvcvideo answers no other. */
#include "base/clock.h"
#include "source/camera/grabber.h"

bool grabber_load_opencv(struct grabber *grabber, struct error *error)
{
    grabber->opencv = module_load("opencv", "cameras", error);
    return grabber->opencv != NULL;
}

/* OpenCV takes rows to follow each other, whatever the driver says, and in 4.6 to start at
 * multiples of four bytes. */
bool grabber_suits_opencv(const struct mode_setting *set)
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

/* OpenCV writes into the pinned frame, unless the picture is larger than expected. It is copied
 * then. */
static bool keep_picture(struct grabber *grabber, struct pool *pool,
                         const struct opencv_picture *picture, struct frame **frame,
                         struct error *error)
{
    if (picture->data != (*frame)->data) {
        frame_release(frame);
        grabber->set.frame_bytes = picture->bytes;
        *frame = pool_copy_bytes(pool, grabber_shape(&grabber->set.mode), picture->data,
                                 picture->bytes, error);
        if (!*frame)
            return false;
    }
    (*frame)->bytes = picture->bytes;
    return true;
}

static enum source_result retrieve(struct grabber *grabber, struct pool *pool, struct frame **frame,
                                   struct error *error)
{
    struct frame_shape shape = grabber_shape(&grabber->set.mode);
    *frame = shape.format == PIXEL_MJPEG
                 ? pool_acquire_bytes(pool, shape, grabber->set.frame_bytes, error)
                 : pool_acquire(pool, shape, error);
    if (!*frame)
        return SOURCE_FAILED;
    struct opencv_picture picture;
    if (!grabber->opencv->capture_retrieve(grabber->capture, (*frame)->data, (*frame)->capacity,
                                           &picture) ||
        picture.bytes < frame_shape_bytes(shape) ||
        (grabber->set.mode.shape.format == PIXEL_NONE && picture.channels != 3))
        return SOURCE_DAMAGED;
    return keep_picture(grabber, pool, &picture, frame, error) ? SOURCE_FRAME : SOURCE_FAILED;
}

static enum source_result read_frame(struct grabber *grabber, struct pool *pool,
                                     struct frame **frame, struct error *error)
{
    /* The first grab starts the camera, so its frame cannot be asked about, and is left out. */
    if (!grabber->flowing && !grabber->opencv->capture_grab(grabber->capture))
        return SOURCE_END;
    grabber->flowing = true;
    struct driver_buffer buffer;
    if (!buffers_peek(grabber->descriptor, clock_now() + GRABBER_TIMEOUT_SECONDS, &buffer) ||
        !grabber->opencv->capture_grab(grabber->capture))
        return SOURCE_END;
    if (buffer.damaged || buffer.planes[0].bytes < least_bytes(&grabber->set))
        return SOURCE_DAMAGED;
    double start = clock_now();
    enum source_result result = retrieve(grabber, pool, frame, error);
    if (result == SOURCE_FRAME) {
        (*frame)->captured = grabber->opencv->capture_time(grabber->capture);
        (*frame)->decode_ms = clock_ms_since(start);
    }
    return result;
}

static void close_capture(struct grabber *grabber)
{
    grabber->opencv->capture_close(grabber->capture);
}

bool grabber_open_opencv(struct grabber *grabber, const struct node *node,
                         const struct mode_setting *set)
{
    const struct mode *mode = &set->mode;
    struct opencv_camera_mode asked = {mode->fourcc, mode->shape.width, mode->shape.height,
                                       mode->rate, mode->shape.format == PIXEL_NONE};
    grabber->capture = grabber->opencv->capture_open_camera(node->path, &asked);
    if (!grabber->capture)
        return false;
    grabber->read = read_frame;
    grabber->close = close_capture;
    grabber->descriptor = node_adopt_descriptor(node);
    grabber->set = mode_settle(grabber->descriptor, mode->rate);
    bool opened = mode_same_frames(&grabber->set.mode, mode) && grabber_suits_opencv(&grabber->set);
    if (!opened)
        grabber_close(grabber);
    return opened;
}
