#include "source/camera/connection.h"

#include "source/camera/mode_choice.h"

#include <stdlib.h>

static const struct mode *choose(const struct connection_params *params,
                                 const struct mode_list *list, struct error *error)
{
    const struct mode *any = mode_choose(list, &(struct mode){0});
    const struct mode *mode = mode_choose(list, &params->wish);
    if (!any)
        error_set(error, EXIT_FAILED,
                  "%s has no mode that OpenCV reads correctly; read it with -i 'gst:v4l2src "
                  "device=%s'",
                  params->node->name, params->node->path);
    else if (!mode && params->insist)
        mode_explain_refusal(list, &params->wish, params->node->name, error);
    return mode || params->insist ? mode : any;
}

/* OpenCV takes rows to follow each other, whatever the driver says, and in 4.6 to start at
 * multiples of four bytes. */
static bool comes_out_right(const struct mode_setting *set)
{
    struct frame_shape shape = set->mode.shape;
    if (shape.format == PIXEL_MJPEG)
        return true;
    if (set->fields_apart)
        return false;
    if (shape.format == PIXEL_NONE)
        return set->row_bytes % (size_t)shape.width == 0;
    size_t row_bytes = frame_shape_layout(shape).planes[0].row_bytes;
    return (set->row_bytes == 0 || set->row_bytes == row_bytes) && row_bytes % 4 == 0 &&
           shape.height % pixel_format_row_step(shape.format) == 0;
}

static bool try_mode(const struct connection_params *params, struct feed *feed, struct mode *mode)
{
    feed->raw = mode->shape.format != PIXEL_NONE;
    struct opencv_camera_mode asked = {mode->fourcc, mode->shape.width, mode->shape.height,
                                       mode->rate, !feed->raw};
    feed->capture = feed->opencv->capture_open_camera(params->node->path, &asked);
    if (!feed->capture)
        return false;
    struct mode_setting set = mode_settle(params->descriptor, mode->rate);
    if (set.mode.fourcc != mode->fourcc || set.mode.shape.width != mode->shape.width ||
        set.mode.shape.height != mode->shape.height || !comes_out_right(&set)) {
        feed_close(feed);
        return false;
    }
    *mode = set.mode;
    feed->shape = mode->shape;
    feed->largest = set.frame_bytes;
    if (!feed->raw)
        feed->shape.format = PIXEL_BGR;
    return true;
}

static bool open_best(const struct connection_params *params, struct mode_list *list,
                      struct feed *feed, struct mode *mode, struct error *error)
{
    for (const struct mode *chosen; (chosen = choose(params, list, error));) {
        *mode = *chosen;
        if (feed && !feed_load(feed, error))
            return false;
        if (!feed || try_mode(params, feed, mode))
            return true;
        mode_list_remove(list, *mode);
    }
    return false;
}

bool connection_open(const struct connection_params *params, struct feed *feed, struct mode *mode,
                     struct error *error)
{
    struct mode_list list;
    bool opened = mode_list_read(&list, params->descriptor, &params->wish, error) &&
                  open_best(params, &list, feed, mode, error);
    free(list.modes);
    return opened;
}
