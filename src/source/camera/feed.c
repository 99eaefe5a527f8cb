#include "source/camera/feed.h"

#include "base/clock.h"

#include <string.h>

bool feed_load(struct feed *feed, struct error *error)
{
    feed->opencv = module_load("opencv", "cameras", error);
    return feed->opencv != NULL;
}

/* Some drivers count from another moment, or from the future. */
static double time_of_capture(const struct feed *feed, double now)
{
    double stamp = feed->opencv->capture_time(feed->capture);
    return stamp <= now && stamp > now - 1 ? stamp : now;
}

static struct frame *acquire(const struct feed *feed, struct pool *pool, struct error *error)
{
    return feed->shape.format == PIXEL_MJPEG
               ? pool_acquire_bytes(pool, feed->shape, feed->largest, error)
               : pool_acquire(pool, feed->shape, error);
}

/* Only a frame that is larger than expected misses the pinned memory. */
static bool settle(struct feed *feed, struct pool *pool, const struct opencv_picture *picture,
                   struct frame **frame, struct error *error)
{
    if (picture->data != (*frame)->data) {
        frame_release(frame);
        feed->largest = picture->bytes;
        *frame = pool_acquire_bytes(pool, feed->shape, picture->bytes, error);
        if (!*frame)
            return false;
        memcpy((*frame)->data, picture->data, picture->bytes);
    }
    (*frame)->bytes = picture->bytes;
    return true;
}

enum source_result feed_read(struct feed *feed, struct pool *pool, struct frame **frame,
                             struct error *error)
{
    if (!feed->opencv->capture_grab(feed->capture))
        return SOURCE_END;
    double start = clock_now();
    *frame = acquire(feed, pool, error);
    if (!*frame)
        return SOURCE_FAILED;
    struct opencv_picture picture;
    if (!feed->opencv->capture_retrieve(feed->capture, (*frame)->data, (*frame)->capacity,
                                        &picture) ||
        picture.bytes < frame_shape_bytes(feed->shape) || (!feed->raw && picture.channels != 3)) {
        frame_release(frame);
        error_set(error, EXIT_FAILED, "it is incomplete");
        return SOURCE_DAMAGED;
    }
    if (!settle(feed, pool, &picture, frame, error))
        return SOURCE_FAILED;
    (*frame)->captured = time_of_capture(feed, start);
    (*frame)->decode_ms = clock_ms_since(start);
    return SOURCE_FRAME;
}

void feed_close(struct feed *feed)
{
    if (feed->capture)
        feed->opencv->capture_close(feed->capture);
    feed->capture = NULL;
}
