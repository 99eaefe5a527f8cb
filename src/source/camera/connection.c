#include "source/camera/connection.h"

#include "source/camera/choice.h"
#include "source/camera/mode_choice.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum attempt {
    ATTEMPT_OPENED,
    ATTEMPT_UNFIT,   /* the mode is not to be had, or not to be read */
    ATTEMPT_REFUSED, /* the camera does not take the mode, and may do so later */
    ATTEMPT_AWAY,    /* no mode would open now */
    ATTEMPT_FAILED,
};

static const struct mode *choose(const struct connection_params *params,
                                 const struct mode_list *list, struct error *error)
{
    if (list->count > 0)
        return mode_choose_for(params->node->name, list, &params->wish, params->insist, error);
    error_set(error, EXIT_FAILED,
              "%s has no format that camfilter reads; try -i 'gst:v4l2src device=%s ! decodebin'",
              params->node->name, params->node->path);
    return NULL;
}

/* A temporary failure must not leave the run in a worse mode. So a mode is given up only if the
 * camera takes another one, and then refuses the first again. */
static enum attempt set_mode(const struct connection_params *params, const struct mode_list *list,
                             const struct mode *mode, struct error *error)
{
    if (mode_set(params->descriptor, mode))
        return ATTEMPT_OPENED;
    if (errno == EINVAL)
        return ATTEMPT_UNFIT;
    error_set(error, EXIT_FAILED,
              "%s (%s) does not start in %s: %s; try again, or plug it into another port",
              params->node->name, params->node->path, mode_describe(mode).text, strerror(errno));
    const struct mode *other = list->modes, *end = other + list->count;
    while (other < end && mode_same_frames(other, mode))
        other++;
    if (other == end || !mode_set(params->descriptor, other))
        return ATTEMPT_AWAY;
    return mode_set(params->descriptor, mode) ? ATTEMPT_OPENED : ATTEMPT_REFUSED;
}

/* The mode is set before OpenCV sets it, since only the driver says why that fails, and how the
 * rows lie. */
static enum attempt try_mode(const struct connection_params *params, const struct mode_list *list,
                             struct grabber *grabber, const struct mode *mode, struct error *error)
{
    const struct node *node = params->node;
    enum attempt attempt = set_mode(params, list, mode, error);
    if (attempt != ATTEMPT_OPENED)
        return attempt;
    struct mode_setting set = mode_settle(params->descriptor, mode->rate);
    if (!mode_same_frames(&set.mode, mode))
        return ATTEMPT_UNFIT;

    bool ordinary = !node->loopback && !params->needs_libcamera;
    if (grabber_suits_opencv(&set) && (ordinary || !grabber_suits_driver(&set))) {
        if (!grabber_load_opencv(grabber, error))
            return ATTEMPT_FAILED;
        node_release(params->descriptor);
        if (grabber_open_opencv(grabber, node, &set))
            return ATTEMPT_OPENED;
        if (!grabber_suits_driver(&set))
            return ATTEMPT_UNFIT;
        if ((attempt = set_mode(params, list, mode, error)) != ATTEMPT_OPENED)
            return attempt;
        set = mode_settle(params->descriptor, mode->rate);
    }
    if (!grabber_suits_driver(&set))
        return ATTEMPT_UNFIT;
    return grabber_open_driver(grabber, node, params->descriptor, &set, error) ? ATTEMPT_OPENED
                                                                               : ATTEMPT_AWAY;
}

static enum source_result open_best(const struct connection_params *params, struct mode_list *list,
                                    struct grabber *grabber, struct mode *mode, struct error *error)
{
    struct error refusal = {0};
    for (const struct mode *chosen; (chosen = choose(params, list, error));) {
        *mode = *chosen;
        enum attempt attempt =
            grabber ? try_mode(params, list, grabber, mode, error) : ATTEMPT_OPENED;
        if (attempt == ATTEMPT_OPENED && grabber)
            *mode = grabber->set.mode;
        if (attempt == ATTEMPT_OPENED)
            return SOURCE_FRAME;
        if (attempt == ATTEMPT_AWAY || attempt == ATTEMPT_FAILED)
            return attempt == ATTEMPT_AWAY ? SOURCE_AWAY : SOURCE_FAILED;
        if (attempt == ATTEMPT_REFUSED)
            refusal = *error;
        mode_list_remove(list, *mode);
    }
    if (refusal.status == EXIT_DONE)
        return SOURCE_FAILED;
    *error = refusal;
    return SOURCE_AWAY;
}

enum source_result connection_open(const struct connection_params *params, struct grabber *grabber,
                                   struct mode *mode, struct error *error)
{
    struct mode_list list;
    enum source_result result = mode_list_read(&list, params->descriptor, &params->wish, error)
                                    ? open_best(params, &list, grabber, mode, error)
                                    : SOURCE_FAILED;
    free(list.modes);
    /* A node that needs libcamera works only if something has set up the rest of its camera. */
    if (params->needs_libcamera && grabber &&
        (result != SOURCE_FRAME || (!grabber->capture && !buffers_start(&grabber->buffers)))) {
        grabber_close(grabber);
        camera_explain_libcamera(params->node, error);
        return SOURCE_FAILED;
    }
    return result;
}
