#include "source/camera/grabber.h"

#include "base/clock.h"

struct frame_shape grabber_shape(const struct mode *mode)
{
    struct frame_shape shape = mode->shape;
    if (mode_is_h264(mode))
        return (struct frame_shape){
            .format = PIXEL_I420, .width = shape.width, .height = shape.height};
    if (shape.format == PIXEL_NONE)
        shape.format = PIXEL_BGR;
    return shape;
}

enum source_result grabber_read(struct grabber *grabber, struct pool *pool, struct frame **frame,
                                struct error *error)
{
    *frame = NULL;
    enum source_result result = grabber->read(grabber, pool, frame, error);
    if (result != SOURCE_FRAME)
        frame_release(frame);
    if (result == SOURCE_DAMAGED)
        error_set(error, EXIT_FAILED, "it is incomplete");
    if (result == SOURCE_FRAME)
        (*frame)->captured =
            clock_capture_time((*frame)->captured, clock_now() - (*frame)->decode_ms * 1e-3);
    return result;
}

void grabber_close(struct grabber *grabber)
{
    if (grabber->close)
        grabber->close(grabber);
    *grabber = (struct grabber){.opencv = grabber->opencv};
}
